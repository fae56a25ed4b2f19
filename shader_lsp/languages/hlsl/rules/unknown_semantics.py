"""A semantic that starts with `SV_` and is no system value. Only an entry point that uses it makes it an error."""

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.tables.rows import rows_by_lower_name
from shader_lsp.source.environment import Key
from shader_lsp.source.phrases import closest, did_you_mean
from shader_lsp.source.problems import Fix, Problem
from shader_lsp.source.spans import Span
from shader_lsp.syntax.nodes import Node

_PLACES = Key[tuple[Span, ...]]("semantic")  # of each, where it is written
_DIGITS = "0123456789"


def is_unknown(semantic: str) -> bool:
    name = semantic.lower()
    return name.startswith("sv_") and name.rstrip(_DIGITS) not in rows_by_lower_name("system_values")


def _places(context: Context, semantic: str) -> tuple[Span, ...]:
    return context.environment.state(_PLACES.of(semantic)) or ()


def note(context: Context, semantic: Node) -> None:
    if is_unknown(semantic.text):
        context.environment.set_state(
            _PLACES.of(semantic.text), (*_places(context, semantic.text), context.span(semantic))
        )


def report(context: Context, semantic: str, name: Span) -> None:
    """At the semantic that follows the name of a member, a parameter or a function."""
    later = (each for each in _places(context, semantic) if each.anchor is name.anchor and each.start >= name.start)
    place = min(later, key=lambda each: each.start, default=name)
    stem = semantic.rstrip(_DIGITS)
    meant = closest(stem, (each.name for each in rows_by_lower_name("system_values").values()))
    meant = meant and (meant.upper() if stem.isupper() else meant) + semantic[len(stem) :]
    fix = Fix(f"Change to '{meant}'", place, semantic, meant) if meant else None
    message = f"'{semantic}' is not a system value{did_you_mean(meant)}"
    context.problems.append(Problem(hlsl_codes.INVALID_SEMANTIC, message, place, fix=fix))

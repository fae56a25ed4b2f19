"""Tells a GLSL shader's stage from the built-ins and qualifiers that it uses."""

from collections.abc import Iterable
from functools import lru_cache

from shader_lsp.languages.glsl.tables import builtins
from shader_lsp.languages.glsl.tables.words import keywords, layout_rows
from shader_lsp.languages.glsl.version import Gate, LanguageVersion
from shader_lsp.semantics.model.options import Stage
from shader_lsp.syntax.nodes import NAME
from shader_lsp.syntax.translation_unit import Unit

_ALL = frozenset(Stage)
# A shader of these stages must declare its primitives or patches, so one that does not is of another stage.
_DECLARING = {
    Stage.TESS_CONTROL: {"vertices"},
    Stage.TESS_EVALUATION: {"triangles", "quads", "isolines"},
    Stage.GEOMETRY: {"max_vertices"},
    Stage.MESH: {"max_primitives"},
}


def _stages_of(gates: Iterable[Gate]) -> frozenset[Stage]:
    return frozenset().union(*(gate.stages or _ALL for gate in gates)) or _ALL


@lru_cache(maxsize=4096)
def _stages_with(builtin: str) -> frozenset[Stage]:
    return _stages_of(builtins.symbol_gates(builtin))


def _evidence(unit: Unit[LanguageVersion]) -> dict[str, frozenset[Stage]]:
    """The stages that each word allows."""
    found, words = {}, keywords()
    for item in unit.items:
        tokens, in_layout = item.tokens, False
        for previous, token, following in zip([*tokens[:1], *tokens], tokens, tokens[1:], strict=False):
            text = token.text
            in_layout = text == "layout" or (in_layout and text != ")")
            if in_layout:
                if previous.text in ("(", ","):
                    found[text] = _stages_of(row.gate for row in layout_rows().get(text.lower(), ()))
            elif token.kind != NAME:
                if text in words:
                    found[text] = words[text].gate.stages or _ALL
            elif text.startswith("gl_") or following.text == "(":
                found[text] = _stages_with(text)
    return found


def used_stage(unit: Unit[LanguageVersion]) -> tuple[Stage, str] | None:
    evidence = _evidence(unit)
    fitting = set(_ALL.intersection(*evidence.values()))
    if len(fitting) > 1:
        fitting -= {stage for stage, words in _DECLARING.items() if words.isdisjoint(evidence)}
    if fitting == {Stage.COMPUTE, Stage.TASK}:  # a task shader would have launched meshes
        fitting = {Stage.COMPUTE}
    if len(fitting) != 1:
        return None
    return fitting.pop(), min(evidence, key=lambda word: len(evidence[word]))

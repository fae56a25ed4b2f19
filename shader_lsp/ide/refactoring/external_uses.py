"""Names that something besides the checked code relies on, so that analysing a rename would not show the damage."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import shader_lsp
from shader_lsp import dialects
from shader_lsp.ide.symbol_target import SymbolTarget, references_named
from shader_lsp.ide.token_search import raw_lines
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.model.symbols import Function, Role, Variable
from shader_lsp.source.text import Location
from shader_lsp.syntax.nodes import STRING
from shader_lsp.syntax.raw_tokens import directive_of


def belongs_to_host(target: SymbolTarget) -> bool:
    """Whether one of our own preludes declares it, or it is the function that such a host calls."""
    package = Path(shader_lsp.__file__).parent
    if any(Path(each.file.path).is_relative_to(package) for each in target.declarations):
        return True
    dialect = target.analysis.options.dialect
    called = dialects.dialect_named(dialect).called_functions if dialect else ()
    return isinstance(target.meaning, Function) and target.name in called


def strings_naming(target: SymbolTarget, analyses: Sequence[Analysis]) -> Iterator[Location]:
    """As in `[patchconstantfunc("name")]`, or a list of exports: `"name;other"`."""
    if target.reach or not isinstance(target.meaning, Function | Variable):
        return
    pattern = re.compile(rf'[";]{re.escape(target.name)}[";]')
    for analysis in analyses:
        for file in analysis.files().values():
            for line in raw_lines(analysis, file) if pattern.search(file.text) else ():
                strings = (each for each in line if each.kind == STRING and directive_of(line) in (None, "define"))
                yield from (Location(file, each.start, each.end) for each in strings if pattern.search(each.text))


def may_be_in_interface(target: SymbolTarget, analyses: Sequence[Analysis]) -> bool:
    """Whether it is one of several methods of its name, of which one has no body for the others to supply."""
    if not isinstance(target.meaning, Function) or target.meaning.name == target.name:
        return False
    roles: dict[str, set[Role]] = {}
    for _, reference in (each for analysis in analyses for each in references_named(analysis, target.name)):
        if (
            isinstance(reference.symbol, Function)
            and reference.symbol.name != target.name
            and reference.role is not Role.USE
        ):
            roles.setdefault(reference.symbol.name, set()).add(reference.role)
    return len(roles) > 1 and {Role.PROTOTYPE} in roles.values()

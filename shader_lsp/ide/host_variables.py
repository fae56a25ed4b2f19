"""The variables that a dialect's host fills: their documentation, their completion, and a fix that declares one."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from shader_lsp import dialects
from shader_lsp.dialects.dialect import HostVariable
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.ide_support import CompletionCandidate, NameKind
from shader_lsp.semantics.model.symbols import Symbol, Variable
from shader_lsp.source import codes
from shader_lsp.source.problems import Diagnostic, Edit
from shader_lsp.source.text import LINE_BREAK, Location


def _host_variables(analysis: Analysis) -> Mapping[str, HostVariable]:
    name = analysis.options.dialect
    return dialects.dialect_named(name).host_variables() if name else {}


def host_documentation(analysis: Analysis, symbol: Symbol) -> str:
    if isinstance(symbol, Variable) and (known := _host_variables(analysis).get(symbol.name)):
        return known.documentation if symbol.qualifiers.storage.value in known.keywords else ""
    return ""


def host_candidates(analysis: Analysis, declaration: Sequence[str] | None = None) -> list[CompletionCandidate]:
    """All of them; or those that can follow the start of a declaration, such as `uniform mat4`."""
    return [
        CompletionCandidate(each.name, NameKind.VARIABLE, f"{each.keywords[0]} {each.types[0]}", each.documentation)
        for each in _host_variables(analysis).values()
        if declaration is None or (declaration[-1] in each.types and not set(declaration).isdisjoint(each.keywords))
    ]


def with_declaring_fix(analysis: Analysis, diagnostic: Diagnostic) -> Diagnostic:
    """For a host's uniform that is used but not declared."""
    place = diagnostic.location
    known = _host_variables(analysis).get(place.text) if diagnostic.code == codes.UNDECLARED_NAME.name else None
    if known is None or known.keywords != ("uniform",):
        return diagnostic
    line = f"uniform {known.types[0]} {known.name};"
    message = f"'{known.name}' is not declared; the host gives it once you declare '{line}'"
    found = analysis.unit.segment_at(place.start) if place.file is analysis.file else None
    if found is None or not 0 <= (start := place.start - found[1]) <= place.start:
        return replace(diagnostic, message=message, fix=None)
    ending = (LINE_BREAK.search(place.file.text) or "\n")[0]
    edit = Edit(f"Declare '{known.name}'", Location(place.file, start, start), line + ending)
    return replace(diagnostic, message=message, fix=edit)

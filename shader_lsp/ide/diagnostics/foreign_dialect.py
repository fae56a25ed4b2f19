"""The diagnostics of a file in a dialect that we do not read: one note, and the errors that it cannot explain."""

from collections.abc import Iterator

from shader_lsp.ide.token_search import raw_lines
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source import codes
from shader_lsp.source.problems import Coverage, Diagnostic
from shader_lsp.source.text import Location
from shader_lsp.syntax.raw_tokens import directive_of
from shader_lsp.workspace.codes import UNSUPPORTED_DIALECT
from shader_lsp.workspace.planning.plan import ForeignDialect

# What neither an import nor another compiler's extensions can make right, in code that has none of their syntax.
_CERTAIN = {
    code.name
    for code in (
        codes.SYNTAX_ERROR,
        codes.MISSING_SEMICOLON,
        codes.TYPE_MISMATCH,
        codes.INVALID_OPERANDS,
        codes.INVALID_SWIZZLE,
        codes.INVALID_CONSTRUCTOR,
    )
}


def dialect_diagnostics(analysis: Analysis, dialect: ForeignDialect, *, is_own: bool) -> list[Diagnostic]:
    file, line, code = analysis.file, dialect.line if is_own else 0, UNSUPPORTED_DIALECT
    place = Location(file, file.offset(line, 0), file.offset(line, len(file.text)))
    message = f"this {'file' if is_own else 'header'} is in {dialect.name}, which shader-lsp does not check yet"
    if dialect.own_syntax is None:
        return [Diagnostic(code.name, code.severity, message, place, coverage=Coverage.NOT)]
    message += "; only declarations that have none of its syntax are checked, in part"
    note = Diagnostic(code.name, code.severity, message, place, coverage=Coverage.PARTLY)
    own = (each for each in analysis.diagnostics if each.location.file is file)
    errors = [each for each in own if each.code in _CERTAIN]
    foreign = list(_foreign_ranges(analysis, dialect)) if errors else []
    return [note, *(each for each in errors if not any(start <= each.location.start < end for start, end in foreign))]


def _foreign_ranges(analysis: Analysis, dialect: ForeignDialect) -> Iterator[tuple[int, int]]:
    """The declarations that hold the dialect's syntax, or lie in one of its conditionals."""
    assert dialect.own_syntax
    start = depth = conditionals = 0
    is_foreign = False
    for line in raw_lines(analysis, analysis.file):
        directive = directive_of(line)
        conditionals += (directive in ("if", "ifdef", "ifndef")) - (directive == "endif")
        words = analysis.file.text[line[0].start : line[-1].end]
        is_foreign = is_foreign or conditionals > 0 or dialect.own_syntax.search(words) is not None
        depth += sum((token.kind in ("{", "(")) - (token.kind in ("}", ")")) for token in line)
        if depth <= 0 and conditionals <= 0 and line[-1].kind in (";", "}"):
            if is_foreign:
                yield start, line[-1].end
            start, depth, is_foreign = line[-1].end, 0, False
    if is_foreign:
        yield start, len(analysis.file.text) + 1

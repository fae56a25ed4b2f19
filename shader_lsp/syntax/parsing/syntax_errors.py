"""The words for what error recovery found, and the fixes that are safe to offer for it."""

from shader_lsp.source import codes
from shader_lsp.source.phrases import did_you_mean
from shader_lsp.source.problems import Fix, Reporter
from shader_lsp.syntax.nodes import NAME, Token, is_written


def _change(reporter: Reporter, token: Token, title: str, text: str) -> Fix | None:
    return Fix(title, reporter.span(token), token.text, text) if is_written(token) else None


def report_unexpected(reporter: Reporter, found: Token, meant: str = "") -> None:
    fix = _change(reporter, found, f"Change to '{meant}'", meant) if meant else None
    reporter.report(codes.SYNTAX_ERROR, found, f"unexpected '{found.text}'{did_you_mean(meant)}", fix=fix)


def report_misspelt(reporter: Reporter, found: Token, keyword: str) -> None:
    fix = _change(reporter, found, f"Change to '{keyword}'", keyword)
    reporter.report(codes.SYNTAX_ERROR, found, f"'{found.text}' is not a keyword{did_you_mean(keyword)}", fix=fix)


def report_missing(reporter: Reporter, wanted: str, previous: Token | None, found: Token | None, *, mend: str) -> None:
    """At `found`; without it, at `previous`, which ends its line. `mend` is what a fix may add after `previous`."""
    fix = _change(reporter, previous, f"Add '{mend}'", previous.text + mend) if previous and mend else None
    if found:
        before = f"before '{found.text}'" if found.text else "here"
        reporter.report(codes.SYNTAX_ERROR, found, f"expected {wanted} {before}", fix=fix)
    elif previous:
        code = codes.MISSING_SEMICOLON if wanted == "';'" else codes.SYNTAX_ERROR
        reporter.report(code, previous, f"expected {wanted} after '{previous.text}'", fix=fix)


def ends_in_arguments(tokens: list[Token]) -> bool:
    """Whether a comma after the tokens would part arguments or parameters, rather than be C's operator."""
    depth = 0
    for index in range(len(tokens) - 1, 0, -1):
        kind = tokens[index].kind
        depth += (kind in (")", "]")) - (kind in ("(", "[", "_CAST"))
        if depth < 0 or kind in (";", "{", "}"):
            return kind == "(" and tokens[index - 1].kind in (NAME, "_CLOSE", "]", "layout")
    return False

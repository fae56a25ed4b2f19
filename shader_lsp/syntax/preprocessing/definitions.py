"""Reads the parameters and body of a `#define`."""

from shader_lsp.source import codes
from shader_lsp.source.problems import Reporter
from shader_lsp.syntax.nodes import NAME, Token
from shader_lsp.syntax.preprocessing.macros import VARIADIC, Macro


def parse_definition(name: Token, rest: list[Token], reporter: Reporter) -> Macro | None:
    parameters = None
    if rest and rest[0].kind == "(" and rest[0].start == name.end:
        closer = next((index for index, token in enumerate(rest) if token.kind == ")"), None)
        if closer is None:
            reporter.report(codes.INVALID_DIRECTIVE, rest[-1], "the macro's parameter list lacks its ')'")
            return None
        heading, rest = rest[1 : closer + 1], rest[closer + 1 :]
        if [token.kind for token in heading[-3:-1]] == [NAME, "..."]:  # `rest...` gives the further arguments a name
            further = heading.pop(-3).text
            rest = [Token(NAME, VARIADIC, each.start, each.end) if each.text == further else each for each in rest]
        if (parameters := _parameters(heading, reporter)) is None:
            return None
    for edge in rest[:1] + rest[-1:]:
        if edge.kind == "##":
            reporter.report(codes.INVALID_PASTE, edge, "'##' needs a token on each side")
            return None
    return Macro(name.text, parameters, tuple(rest), reporter.span(name))


def _parameters(tokens: list[Token], reporter: Reporter) -> tuple[str, ...] | None:
    """`tokens` ends with the closing parenthesis."""
    names: list[str] = []
    for index in range(0, len(tokens) if len(tokens) > 1 else 0, 2):
        token, is_last = tokens[index], index == len(tokens) - 2
        if token.kind != NAME and not (token.kind == "..." and is_last):
            reporter.report(codes.INVALID_DIRECTIVE, token, f"expected a parameter name, not '{token.text}'")
            return None
        if token.text in names:
            reporter.report(codes.INVALID_DIRECTIVE, token, f"the macro has two parameters named '{token.text}'")
            return None
        if not is_last and tokens[index + 1].kind != ",":
            reporter.report(codes.INVALID_DIRECTIVE, tokens[index + 1], f"expected ',' or ')' after '{token.text}'")
            return None
        names.append(token.text if token.kind == NAME else VARIADIC)
    return tuple(names)

"""Macros: reading a `#define`, and expansion."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from shader_lsp.source import codes, limits
from shader_lsp.source.environment import Environment, Key
from shader_lsp.source.immutable import immutable
from shader_lsp.source.phrases import counted
from shader_lsp.source.problems import Note, Reporter
from shader_lsp.source.spans import Anchor, Span
from shader_lsp.syntax.lexer import Lexer
from shader_lsp.syntax.nodes import NAME, NUMBER, STRING, Token, spell

_NextLine = Callable[[bool], list[Token] | None] | None

VARIADIC = "__VA_ARGS__"
NOWHERE = Span(Anchor(), 0, 0)  # where predefined macros are spelled


@immutable(eq=False)
class Macro:
    name: str
    parameters: tuple[str, ...] | None
    body: tuple[Token, ...]
    span: Span = NOWHERE

    @property
    def definition(self) -> str:
        words = ["..." if name == VARIADIC else name for name in self.parameters or ()]
        parameters = "" if self.parameters is None else f"({', '.join(words)})"
        return f"#define {self.name}{parameters} {spell(self.body)}".rstrip()


# These two have no body: their value depends on where they stand.
POSITION_MACROS = {name: Macro(name, None, ()) for name in ("__LINE__", "__FILE__")}
# These work only in a language that predefines them, with any body.
COUNTER = "__COUNTER__"
HAS_INCLUDE = "__has_include"
HAS_EXISTS = Key[bool]("has exists")  # the operator of `#if exists "a.fxh"`
PASTES_TEXT = Key[bool]("pastes text")  # so `##` need not give one token
PRAGMA = "_Pragma"  # also the kind of the token that it leaves, whose text is its argument
_COUNT = Key[int]("count")


class MacroUse(NamedTuple):
    """A macro's name as written in the file; `end` is the end of its arguments."""

    macro: Macro
    name: Token
    end: int


class _Spent(Token):
    """A macro's name met during its own expansion. It is never expanded, even when scanned again."""

    __slots__ = ()


class _LimitError(Exception):
    pass


def _follows_defined(output: list[Token]) -> bool:
    """A macro may yield `defined(NAME)` for an `#if`, and that name must stay as it is."""
    last = output[-1].text if output else ""
    return last == "defined" or (last == "(" and len(output) > 1 and output[-2].text == "defined")


class Expander:
    def __init__(
        self, macros: Environment[Macro], lexer: Lexer, reporter: Reporter, position_value: Callable[[Token], int]
    ) -> None:
        self.uses: list[MacroUse] = []
        self._macros = macros
        self._lexer = lexer
        self._reporter = reporter
        self._position_value = position_value
        self._active: set[Macro] = set()
        self.produced = 0
        self.has_pragmas = False
        self.calls_span_lines = True
        self._lines_pulled = 0
        self._nesting = 0

    def lookup(self, name: str) -> Macro | None:
        macro = self._macros.get(name)
        return macro if isinstance(macro, Macro) else None

    def expand(self, tokens: list[Token], next_line: _NextLine = None) -> list[Token]:
        """`next_line(inside_arguments)` gives more tokens, for a call that goes on past the end of `tokens`."""
        table, names, has_macro = self._macros.table, self._macros.reads, False
        for token in tokens:
            if token.kind == NAME:
                names.add(token.text)
                if token.text in table:
                    has_macro = True
        if not has_macro:
            return tokens
        try:
            return self._scan(tokens, next_line)
        except _LimitError as error:
            self._reporter.report(codes.LIMIT_EXCEEDED, tokens[0], str(error))
            self._active.clear()
            self._nesting = 0
            return []

    def _scan(self, tokens: list[Token], next_line: _NextLine) -> list[Token]:
        # The next token is on top. A macro on the stack marks the end of its own expansion.
        stack: list[Token | Macro] = list(reversed(tokens))
        output: list[Token] = []
        while stack:
            token = stack.pop()
            if isinstance(token, Macro):
                self._active.discard(token)
                continue
            macro = self._macros.get(token.text) if token.kind == NAME and type(token) is not _Spent else None
            if macro is None or _follows_defined(output):
                output.append(token)
            elif macro in self._active:
                output.append(_Spent(NAME, token.text, token.start, token.end, token.spelled))
            elif macro.parameters is None:
                self._push_expansion(stack, macro, token, token.end, {})
            elif not self._opens_call(stack, next_line):
                output.append(token)
            elif call := self._arguments(stack, next_line, macro, token):
                self._push_expansion(stack, macro, token, *call)
        return output

    def _pop(self, stack: list[Token | Macro]) -> Token | None:
        while stack:
            top = stack.pop()
            if isinstance(top, Token):
                return top
            self._active.discard(top)
        return None

    def _pull(self, stack: list[Token | Macro], next_line: _NextLine, inside: bool) -> Token | None:
        while (token := self._pop(stack)) is None and next_line and (line := next_line(inside)):
            stack.extend(reversed(line))
            self._lines_pulled += 1
        return token

    def _opens_call(self, stack: list[Token | Macro], next_line: _NextLine) -> bool:
        token = self._pull(stack, next_line, False)
        if token is not None and token.kind != "(":
            stack.append(token)
        return token is not None and token.kind == "("

    def _arguments(
        self,
        stack: list[Token | Macro],
        next_line: _NextLine,
        macro: Macro,
        name: Token,
    ) -> tuple[int, dict[str, list[Token]]] | None:
        """Reads up to the closing parenthesis; gives its end, and the arguments by parameter."""
        parameters = macro.parameters or ()
        is_variadic = parameters[-1:] == (VARIADIC,)
        arguments: list[list[Token]] = [[]]
        depth, lines = 0, self._lines_pulled
        while (token := self._pull(stack, next_line, True)) and (depth or token.kind != ")"):
            self._spend(1)
            depth += (token.kind == "(") - (token.kind == ")")
            if token.kind == "," and depth == 0 and not (is_variadic and len(arguments) == len(parameters)):
                arguments.append([])
            else:
                arguments[-1].append(token)
        if token is None:
            self._reporter.report(codes.MACRO_ARGUMENTS, name, f"the call of macro '{macro.name}' lacks its ')'")
            self._give_up(stack, name, [token for argument in arguments for token in argument])
            return None
        if is_variadic and len(arguments) == len(parameters) - 1:
            arguments.append([])
        if len(arguments) != len(parameters) and (parameters or arguments != [[]]):
            message = f"macro '{macro.name}' takes {counted(len(parameters), 'argument')}, not {len(arguments)}"
            self._reporter.report(codes.MACRO_ARGUMENTS, name, message, Note("defined here", macro.span))
            self._give_up(stack, name, [])
            return None
        if lines != self._lines_pulled and not self.calls_span_lines:
            message = f"this call of macro '{macro.name}' must end on its own line"
            self._reporter.report(codes.MACRO_ARGUMENTS, name, message)
        return max(token.end, name.end), dict(zip(parameters, arguments, strict=False))

    @staticmethod
    def _give_up(stack: list[Token | Macro], name: Token, swallowed: list[Token]) -> None:
        """Puts a nameless name, which the checker passes over, in the call's place; later statements are kept."""
        rest = next((index for index, token in enumerate(swallowed) if token.kind == ";"), len(swallowed))
        stack.extend(reversed(swallowed[rest:]))
        stack.append(Token(NAME, "", name.start, name.end))

    def _push_expansion(
        self, stack: list[Token | Macro], macro: Macro, name: Token, end: int, arguments: dict[str, list[Token]]
    ) -> None:
        if name.spelled is None:
            self.uses.append(MacroUse(macro, name, end))
        if POSITION_MACROS.get(macro.name) is macro:
            stack.append(Token(NUMBER, str(self._position_value(name)), name.start, end, NOWHERE))
            return
        if macro.name == COUNTER and macro.span is NOWHERE:
            count = self._macros.state(_COUNT) or 0
            self._macros.set_state(_COUNT, count + 1)
            stack.append(Token(NUMBER, str(count), name.start, end, NOWHERE))
            return
        if macro.name == PRAGMA and macro.span is NOWHERE:
            self.has_pragmas = True
            argument = self._expand_argument(next(iter(arguments.values()), []))
            stack.append(Token(PRAGMA, spell(argument), name.start, end, NOWHERE))
            return
        replacement = self._substitute(macro, name.start, end, arguments)
        self._spend(len(replacement) + 1)
        self._active.add(macro)
        stack.append(macro)
        stack.extend(reversed(replacement))

    def _spend(self, tokens: int) -> None:
        self.produced += tokens
        if self.produced > limits.EXPANDED_TOKENS:
            raise _LimitError(f"macros expand to more than {limits.EXPANDED_TOKENS:,} tokens here")

    def _substitute(self, macro: Macro, start: int, end: int, arguments: dict[str, list[Token]]) -> list[Token]:
        body, anchor = macro.body, macro.span.anchor
        expanded: dict[str, list[Token]] = {}
        result: list[Token] = []
        pastes = left_is_empty = False
        index = 0
        while index < len(body):
            token = body[index]
            index += 1
            if token.kind == "##":
                pastes = True
                continue
            following = body[index] if index < len(body) else token
            spelled = Span(anchor, token.start, token.end)
            if not pastes and token.kind != "#" and token.text not in arguments:
                result.append(Token(token.kind, token.text, start, end, spelled))
                left_is_empty = False
                continue
            if token.kind == "#" and following.text in arguments:
                quoted = spell(arguments[following.text]).replace("\\", "\\\\").replace('"', '\\"')
                piece = [Token(STRING, f'"{quoted}"', start, end, spelled)]
                index += 1
            elif token.text not in arguments:
                piece = [Token(token.kind, token.text, start, end, spelled)]
            elif pastes or following.kind == "##":
                piece = arguments[token.text]
            else:
                if token.text not in expanded:
                    expanded[token.text] = self._expand_argument(arguments[token.text])
                piece = expanded[token.text]
            # Copied, as each use of an argument may be given another token kind later.
            piece = [type(each)(each.kind, each.text, each.start, each.end, each.spelled) for each in piece]
            if pastes and token.text == VARIADIC and result and result[-1].kind == ",":
                del result[len(result) - (not piece) :]  # `, ## __VA_ARGS__` drops the comma before nothing
            elif pastes and piece and not left_is_empty:
                piece[:1] = self._paste(result.pop(), piece[0], start, end, spelled)
            left_is_empty = not piece and (left_is_empty or not pastes)
            pastes = False
            result += piece
        return result

    def _expand_argument(self, tokens: list[Token]) -> list[Token]:
        self._nesting += 1
        if self._nesting > limits.MACRO_NESTING:
            raise _LimitError(f"macro calls are nested more than {limits.MACRO_NESTING} deep")
        result = self._scan(tokens, None)
        self._nesting -= 1
        return result

    def _paste(self, left: Token, right: Token, start: int, end: int, spelled: Span) -> list[Token]:
        text = left.text + right.text
        self._spend(len(text))
        pasted = self._lexer.tokens(text)
        if len(pasted) == 1:
            return [Token(pasted[0].kind, text, start, end, spelled)]
        if self._macros.state(PASTES_TEXT):
            return [left, right]
        message = f"pasting '{left.text}' and '{right.text}' does not give one token"
        self._reporter.report(codes.INVALID_PASTE, Span(spelled.anchor, start, end), message)
        return [left, right]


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

"""Steps through C++ tokens, and over what does not matter to a layout."""

from shader_lsp.syntax.nodes import END, NAME, Token

_OPENERS, _CLOSERS = frozenset("([{"), frozenset(")]}")
_END = Token(END, "", 0, 0)


class UnreadableError(Exception):
    """The declaration is not of a form that we know."""


class Cursor:
    def __init__(self, tokens: list[Token]) -> None:
        self.index = 0
        self._tokens = tokens
        self._texts = [*(each.text for each in tokens), ""]

    def peek(self, ahead: int = 0) -> Token:
        index = self.index + ahead
        return self._tokens[index] if index < len(self._tokens) else _END

    @property
    def text(self) -> str:
        """Empty at the end."""
        return self._texts[self.index]

    def take(self) -> Token:
        if (token := self.peek()) is _END:
            raise UnreadableError
        self.index += 1
        return token

    def skip(self, *texts: str) -> bool:
        found = self._texts[self.index] in texts
        self.index += found
        return found

    def expect(self, text: str) -> None:
        if not self.skip(text):
            raise UnreadableError

    def name(self) -> Token:
        if self.peek().kind != NAME:
            raise UnreadableError
        return self.take()

    def qualified_name(self) -> str:
        self.skip("::")
        parts = [self.name().text]
        while self.skip("::"):
            parts.append(self.name().text)
        return "::".join(parts)

    def until(self, *ends: str) -> list[Token]:
        """The tokens up to one of these outside brackets, or to a bracket that closes an earlier one."""
        start, depth, texts = self.index, 0, self._texts
        while (text := texts[self.index]) and (depth or not (text in ends or text in _CLOSERS)):
            depth += (text in _OPENERS) - (text in _CLOSERS)
            self.index += 1
        return self._tokens[start : self.index]

    def bracketed(self) -> list[Token]:
        """What lies between the bracket here and its partner."""
        if self.take().text not in _OPENERS:
            raise UnreadableError
        inner = self.until()
        self.take()
        return inner

    def skip_template_arguments(self) -> None:
        depth = 0
        while True:
            depth += {"<": 1, ">": -1, ">>": -2}.get(self.text, 0)
            if self.take().text in (";", "{"):
                raise UnreadableError
            if depth <= 0:
                return

    def skip_declaration(self) -> bool:
        """Whether it was a function with a body."""
        is_function = False
        while True:
            head = [each.text for each in self.until(";", "{")]
            is_function |= ")" in head[-3:]
            if self.text != "{":
                self.skip(";", ")", "]")
                return False
            self.index += 1
            self.until()
            self.skip(*_CLOSERS)
            if self.text not in (",", "{"):  # else these braces were a constructor's initializer
                return is_function

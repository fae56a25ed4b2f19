"""Where the names of host code are bound and used, as far as its tokens show."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from shader_lsp.workspace.embedding.host_code.tokens import DIRECTIVE_START, HostCode, HostToken, Kind
from shader_lsp.workspace.embedding.hosts import Host

MEMBER_ACCESS = (".", "->", "::")

_DECLARING = {"const", "let", "var", "static"}
_CHANGING = {"+=", "-=", "*=", "/=", "%=", "//=", "|=", "&=", "<<=", ">>=", "**=", "??=", "||=", "++", "--", ":="}
_BINDING_BEFORE = {"for", "as", "import", "lambda", "global", "nonlocal", "mut", "++", "--", "|", "undef"}
_CONDITIONS = {"if", "while", "switch", "match", "elif"}
_TYPE_LENGTH = 12  # tokens


class Binding(NamedTuple):
    name: HostToken
    value: int | None  # the index where it starts; None for a parameter, or a change
    scope: tuple[int, int]  # offsets


class _Scopes:
    """The bindings of one name."""

    def __init__(self, bindings: Iterable[Binding]) -> None:
        self._by_scope: dict[tuple[int, int], list[Binding]] = defaultdict(list)
        for each in bindings:
            self._by_scope[each.scope].append(each)
        self._scopes = sorted(self._by_scope, key=lambda scope: (scope[0], -scope[1]))
        self._parents: list[int] = []
        for index, (start, _) in enumerate(self._scopes):
            self._parents.append(self._around(index - 1, start))

    def innermost(self, offset: int) -> list[Binding]:
        index = self._around(bisect_right(self._scopes, offset, key=lambda scope: scope[0]) - 1, offset)
        return self._by_scope[self._scopes[index]] if index >= 0 else []

    def _around(self, index: int, offset: int) -> int:
        while index >= 0 and self._scopes[index][1] < offset:
            index = self._parents[index]
        return index


class Names:
    def __init__(self, code: HostCode) -> None:
        self._code = code
        self._occurrences: dict[str, list[HostToken]] = defaultdict(list)
        self._bindings: dict[str, _Scopes] = {}
        self._uses: dict[str, dict[HostToken | None, list[HostToken]]] = {}
        for token in code.tokens:
            if token.kind is Kind.NAME:
                self._occurrences[token.text].append(token)

    def occurrences(self, name: str) -> list[HostToken]:
        return self._occurrences.get(name, [])

    def constant(self, name: str, offset: int) -> int | None:
        """Where the value starts that the name has at that offset, if it only ever has the one."""
        visible = self.visible(name, offset)
        return visible[0].value if len(visible) == 1 else None

    def visible(self, name: str, offset: int) -> list[Binding]:
        """The bindings in the innermost scope that has any."""
        if name not in self._bindings:
            self._bindings[name] = _Scopes(self._all_bindings(name))
        return self._bindings[name].innermost(offset)

    def same_variable(self, token: HostToken) -> list[HostToken]:
        """All its occurrences. A member may be any of that name."""
        if self._code[token.index - 1].text in MEMBER_ACCESS:
            return self.occurrences(token.text)
        if token.text not in self._uses:
            uses = self._uses[token.text] = defaultdict(list)
            for each in self.occurrences(token.text):
                if self._code[each.index - 1].text not in MEMBER_ACCESS:
                    uses[self._first_binding(each)].append(each)
        return self._uses[token.text][self._first_binding(token)]

    def _first_binding(self, token: HostToken) -> HostToken | None:
        return next((each.name for each in self.visible(token.text, token.start)), None)

    def _all_bindings(self, name: str) -> list[Binding]:
        code, declared, assigned = self._code, list[Binding](), list[Binding]()
        for token in self.occurrences(name):
            if code[token.index - 1].text not in MEMBER_ACCESS and (found := self._binding(token)):
                (declared if found[1] else assigned).append(found[0])
        # An assignment belongs to the scope of the variable that it changes.
        scopes = _Scopes(declared)
        owners = ((each, scopes.innermost(each.name.start)) for each in assigned)
        return declared + [each._replace(scope=owner[0].scope) if owner else each for each, owner in owners]

    def _binding(self, token: HostToken) -> tuple[Binding, bool] | None:
        """With whether it declares the name."""
        code, index = self._code, token.index
        before, after, whole = code[index - 1], code[index + 1].text, (0, len(code.text))
        if before.text == "define" and code[index - 2].text == DIRECTIVE_START:
            has_parameters = after == "(" and code[index + 1].start == token.end
            return Binding(token, None if has_parameters else index + 1, whole), True
        if scope := self._parameter_scope(token):
            return Binding(token, None, scope), True
        if after in _CHANGING or before.text in _BINDING_BEFORE or self._is_unpacked(token):
            return Binding(token, None, whole), False
        value, parent = self.value_after(index), code[token.parent].text
        if code.host is Host.PYTHON:
            return (Binding(token, value, whole), False) if value and token.parent is None else None
        if code.host is Host.C:
            declares = value is not None and (before.kind is Kind.NAME or before.text in ("*", "&"))
        else:
            declares = before.text in _DECLARING
        if declares:
            return Binding(token, None if parent == "(" else value, self._block_around(token)), True
        return (Binding(token, value, whole), False) if value and after == "=" else None

    def value_after(self, name: int) -> int | None:
        """The index after the `=` of `name = `, `name: Type = ` or `name[] = `."""
        code, index = self._code, name + 1
        if code[index].text == "[" and code.host is Host.C:
            index = (code[index].partner or index) + 1
        elif code[index].text == ":" and (code[name - 1].text in _DECLARING or code.starts_statement(name)):
            for _ in range(_TYPE_LENGTH):
                index = max(code[index].partner or index, index) + 1
                if code[index].text in ("=", ";", ",") or code[index].starts_line:
                    break
        return index + 1 if code[index].text == "=" else None

    def _block_around(self, token: HostToken) -> tuple[int, int]:
        code = self._code
        bracket = code[token.parent]
        if bracket.text == "(":
            bracket = code[bracket.parent]
        return (bracket.start, code[bracket.partner].end) if bracket.text == "{" else (0, len(code.text))

    def _parameter_scope(self, token: HostToken) -> tuple[int, int] | None:
        code = self._code
        if code[token.index + 1].text == "=>":
            return token.start, self._block_around(token)[1]
        bracket = code[token.parent]
        if bracket.text in ("{", "["):  # a pattern
            bracket = code[bracket.parent]
        if bracket.text != "(" or bracket.partner is None or code[token.index - 1].text == "=":
            return None
        if code.host is Host.PYTHON:
            return (0, len(code.text)) if code[bracket.index - 2].text == "def" else None
        after = code[bracket.partner + 1]
        is_heading = after.text in ("{", "=>", "->", ":", "where") or (after.text == "const" and code.host is Host.C)
        if code[bracket.index - 1].text in _CONDITIONS or not is_heading:
            return None
        return token.start, code[after.partner].end if after.text == "{" else self._block_around(bracket)[1]

    def _is_unpacked(self, token: HostToken) -> bool:
        """`{ a, b } = c`, `a, b = c` and `for a, b in c`."""
        code, index = self._code, token.index
        if code[index - 1].text in ("=", "(") and code.host is not Host.RUST:
            return False
        bracket = code[token.parent]
        is_subscript = bracket.text == "[" and code[bracket.index - 1].text not in _DECLARING
        if bracket.partner and not is_subscript and code[bracket.partner + 1].text in ("=", "of", "in"):
            return True
        if code.host is not Host.PYTHON or "," not in (code[index - 1].text, code[index + 1].text):
            return False
        for _ in range(_TYPE_LENGTH):
            index += 2 if code[index + 1].text == "," else 0
        return code[index + 1].text == "in" or (code[index + 1].text == "=" and token.parent is None)

"""Reads the structs of preprocessed C++, with the aliases and constants that they rest on."""

from contextlib import suppress
from dataclasses import dataclass

from shader_lsp.ide.drift.cpp.cursor import Cursor, UnreadableError
from shader_lsp.ide.drift.cpp.library_types import FUNDAMENTAL_WORDS, fundamental, library_type
from shader_lsp.ide.drift.cpp.model import POINTER, UNREADABLE, ArrayOf, CppType, Field, Record, Sized, Undeclared
from shader_lsp.ide.drift.cpp.preprocessing import UNKNOWN_PACK, Preprocessed
from shader_lsp.syntax.nodes import NAME, NUMBER, Token
from shader_lsp.syntax.preprocessing.conditions import Condition, ConditionError

_DEEPEST = 64  # of scopes, and of an array's dimensions
_PLAIN_WORDS = ("const", "volatile", "mutable", "inline", "constexpr", "explicit", "extern", "typename")
_AFTER_PARAMETERS = ("const", "noexcept", "override", "final")
_SPECIFIER_WORDS = frozenset((*_PLAIN_WORDS, "static", "typedef"))
_ATTRIBUTE_STARTS = frozenset(("alignas", "_Alignas", "__declspec", "_declspec", "__attribute__", "["))
_HARMLESS_ATTRIBUTES = ("maybe_unused", "nodiscard", "deprecated", "unused")


@dataclass(slots=True)
class _Attributes:
    align: int | None = 0  # None if unknown
    is_packed: bool = False

    def raise_to(self, align: int | None) -> None:
        is_known = align is not None and self.align is not None and align >= 0
        self.align = max(align or 0, self.align or 0) if is_known else None


def records_in(source: Preprocessed) -> list[Record]:
    reader = _Reader(source)
    while reader.cursor.text:
        reader.declarations(None)
        reader.cursor.skip("}")
    return reader.records


class _Reader:
    def __init__(self, source: Preprocessed) -> None:
        self.cursor = Cursor(source.tokens)
        self.records: list[Record] = []
        self._source = source
        self._scopes = [""]  # what each puts before a name
        self._used: dict[str, None] = {}  # namespaces
        self._types: dict[str, CppType] = {}
        self._constants: dict[str, int | None] = {}

    # Names

    def _qualified(self, name: str) -> str:
        return self._scopes[-1] + name

    def _meanings(self, name: str) -> list[str]:
        return [*(scope + name for scope in reversed(self._scopes)), *(f"{space}::{name}" for space in self._used)]

    def _type_named(self, name: str) -> CppType:
        meanings = self._meanings(name)
        for each in meanings:
            if each in self._types:
                return self._types[each]
        return next(filter(None, map(library_type, meanings)), Undeclared(name))

    def _value(self, tokens: list[Token]) -> int | None:
        cursor, plain = Cursor(tokens), list[Token]()
        try:
            while cursor.text:
                token = cursor.peek()
                if token.kind != NAME:
                    plain.append(cursor.take())
                elif (value := self._named_value(cursor)) is None or value < 0:
                    return None
                else:
                    plain.append(Token(NUMBER, str(value), token.start, token.end))
            condition = Condition(cursor.peek(), plain, lambda _: 0)
            value = condition.expression()
        except (ConditionError, UnreadableError, RecursionError):
            return None
        return None if condition.rest else value

    def _named_value(self, cursor: Cursor) -> int | None:
        name = cursor.qualified_name()
        if name not in ("sizeof", "alignof"):
            return next((self._constants[each] for each in self._meanings(name) if each in self._constants), None)
        type_ = self._sized(cursor.bracketed())
        return type_ and (type_.size if name == "sizeof" else type_.align)

    def _sized(self, tokens: list[Token]) -> Sized | None:
        words = [each.text for each in tokens]
        type_ = fundamental(words) if FUNDAMENTAL_WORDS.issuperset(words) else self._type_named("".join(words))
        return type_ if isinstance(type_, Sized) else None

    # Declarations

    def declarations(self, record: Record | None) -> None:
        """Up to the closing brace."""
        cursor = self.cursor
        while cursor.text not in ("", "}"):
            start = cursor.index
            try:
                self._declaration(record)
            except UnreadableError:
                cursor.index = start
                is_function = cursor.skip_declaration()
                # A function with an unknown macro before it takes no room, but that macro could hide a member.
                if record and not (is_function and self._source.tokens[start + 1].text != "("):
                    record.fields.append(UNREADABLE)

    def _body(self, name: str, record: Record | None) -> None:
        if len(self._scopes) >= _DEEPEST:
            raise UnreadableError
        self.cursor.expect("{")
        self._scopes.append(self._qualified(name and f"{name}::"))
        self.declarations(record)
        self._scopes.pop()

    def _declaration(self, record: Record | None) -> None:
        cursor = self.cursor
        if cursor.skip(";"):
            return
        if cursor.skip("public", "private", "protected"):
            cursor.expect(":")
        elif cursor.text in ("template", "static_assert", "friend"):
            cursor.skip_declaration()
        elif cursor.skip("namespace"):
            self._body("" if cursor.text == "{" else cursor.qualified_name(), None)
            cursor.skip("}")
        elif cursor.text == "extern" and cursor.peek(2).text == "{":
            cursor.index += 2
            self._body("", None)
            cursor.skip("}")
        elif cursor.skip("using"):
            self._using()
        else:
            self._variables(record)

    def _using(self) -> None:
        cursor = self.cursor
        if cursor.skip("namespace"):
            name = cursor.qualified_name()
            if len(self._used) < _DEEPEST:
                self._used |= dict.fromkeys((name, self._qualified(name)))
            return
        name, attributes = cursor.qualified_name(), _Attributes()
        self._attributes(attributes)
        if cursor.skip("="):
            self._types[self._qualified(name)] = Undeclared()
            type_ = self._dimensions(self._pointers(self._specifiers(attributes, set())))
        else:
            type_ = self._type_named(name)
        cursor.expect(";")
        self._alias(name.rpartition("::")[2], type_, attributes)

    def _alias(self, name: str, type_: CppType, attributes: _Attributes) -> None:
        if isinstance(type_, Record) and not type_.name:
            type_.name = name
        if attributes.align != 0:  # only some compilers heed it here
            type_ = Undeclared(name if attributes.align == 16 else "")
        self._types[self._qualified(name)] = type_

    def _variables(self, record: Record | None) -> None:
        cursor, shared, words = self.cursor, _Attributes(), set[str]()
        start = self._source.locate(cursor.peek())
        if self._is_special_function(record):
            cursor.skip_declaration()
            return
        base = self._specifiers(shared, words)
        if cursor.skip(";"):
            if record and isinstance(base, Record) and not base.name:
                record.fields.append(Field("", base if shared.align == 0 else Undeclared(), start=start))
            elif "defines" not in words:
                raise UnreadableError
            return
        is_first = True
        while is_first or cursor.skip(","):
            type_, own = self._pointers(base), _Attributes(shared.align)
            name = None if cursor.text == ":" else cursor.name()
            if name and (name.text == "operator" or cursor.text == "("):
                self._function(name)
                return
            if name and isinstance(base, Record) and "defines" in words and "typedef" not in words:
                base.pack = UNKNOWN_PACK if name.text.isupper() else base.pack  # as in `} PACKED;`
            self._attributes(own)
            type_ = self._dimensions(type_)
            self._attributes(own)
            bits = self._bits()
            value = cursor.until(",", ";") if cursor.skip("=") else cursor.bracketed() if cursor.text == "{" else []
            if cursor.text not in (",", ";"):
                raise UnreadableError
            if name and "typedef" in words:
                self._alias(name.text, type_, own)
            elif name and (record is None or "static" in words):
                self._constants[self._qualified(name.text)] = self._value(value)
            elif record and (own.align is None or own.is_packed or shared.is_packed):
                record.fields.append(UNREADABLE)
            elif record:
                text, place = (name.text, self._source.locate(name)) if name else ("", None)
                record.fields.append(Field(text, type_, place, start if is_first else None, own.align or 0, bits))
            is_first = False
        cursor.expect(";")

    def _is_special_function(self, record: Record | None) -> bool:
        cursor, ahead = self.cursor, 0
        while cursor.peek(ahead).text in _PLAIN_WORDS:
            ahead += 1
        first, second = cursor.peek(ahead).text, cursor.peek(ahead + 1).text
        if record and first == "virtual":
            record.pack = UNKNOWN_PACK  # a hidden pointer comes before all members
        return first in ("~", "operator", "virtual") or (record is not None and (first, second) == (record.name, "("))

    def _function(self, name: Token) -> None:
        cursor = self.cursor
        if name.text != "operator":
            cursor.bracketed()
            goes_on = cursor.peek().kind == NAME and cursor.text not in _AFTER_PARAMETERS
            if goes_on or name.text.isupper():  # a macro that we have not seen
                raise UnreadableError
        cursor.skip_declaration()

    def _bits(self) -> int | None:
        if not self.cursor.skip(":"):
            return None
        if (bits := self._value(self.cursor.until(",", ";", "=", "{"))) is None:
            raise UnreadableError
        return bits

    # Types

    def _specifiers(self, attributes: _Attributes, words: set[str]) -> CppType:
        """Adds to `words` those that say what is declared, and "defines" for a struct or an enum."""
        cursor, basic = self.cursor, list[str]()
        type_: CppType | None = None
        while True:
            is_declspec = cursor.text.endswith("_declspec")
            self._attributes(attributes)
            if cursor.text in _SPECIFIER_WORDS:
                words.add(cursor.take().text)
            elif cursor.text in FUNDAMENTAL_WORDS and type_ is None:
                basic.append(cursor.take().text)
            elif basic or type_ is not None:
                return type_ or fundamental(basic) or Undeclared()
            elif cursor.text in ("struct", "class", "union"):
                words.add("defines")
                type_ = self._record(_Attributes(attributes.align if is_declspec else 0))
            elif cursor.skip("enum"):
                words.add("defines")
                type_ = self._enum()
            else:
                type_ = self._named_type()

    def _named_type(self) -> CppType:
        cursor = self.cursor
        name = cursor.qualified_name()
        if cursor.text != "<":
            return self._type_named(name)
        if name == "std::array" and cursor.peek(1).text != name.partition("::")[0]:
            cursor.take()
            element = self._specifiers(_Attributes(), set())
            cursor.expect(",")
            length = self._value(cursor.until(">", ";"))
            cursor.expect(">")
            return ArrayOf(element, length)
        cursor.skip_template_arguments()
        return Undeclared(name)

    def _pointers(self, type_: CppType) -> CppType:
        while self.cursor.skip("*", "&", "&&"):
            type_ = POINTER
            self.cursor.skip("const")
        return type_

    def _dimensions(self, type_: CppType) -> CppType:
        lengths = []
        while self.cursor.text == "[" and self.cursor.peek(1).text != "[":
            lengths.append(self._value(self.cursor.bracketed()))
        if len(lengths) > _DEEPEST:
            raise UnreadableError
        for length in reversed(lengths):
            type_ = ArrayOf(type_, length)
        return type_

    def _attributes(self, into: _Attributes) -> None:
        cursor = self.cursor
        while cursor.text in _ATTRIBUTE_STARTS:
            if cursor.skip("alignas", "_Alignas"):
                inner = cursor.bracketed()
                into.raise_to(type_.align if (type_ := self._sized(inner)) else self._value(inner))
            elif cursor.skip("__declspec", "_declspec"):
                self._attribute_list(Cursor(cursor.bracketed()), into)
            elif cursor.skip("__attribute__") or cursor.text == cursor.peek(1).text == "[":
                self._attribute_list(Cursor(cursor.bracketed()[1:-1]), into)
            else:
                return

    def _attribute_list(self, cursor: Cursor, into: _Attributes) -> None:
        while cursor.text:
            name = cursor.qualified_name().rpartition("::")[2].strip("_")
            arguments = cursor.bracketed() if cursor.text == "(" else []
            if name == "packed":
                into.is_packed = True
            elif name not in _HARMLESS_ATTRIBUTES:
                into.raise_to(self._value(arguments) if name in ("align", "aligned") else None)
            cursor.skip(",")

    def _record(self, attributes: _Attributes) -> CppType:
        cursor = self.cursor
        keyword = cursor.take()
        self._attributes(attributes)
        token = cursor.peek()
        name = cursor.qualified_name() if token.kind == NAME else ""
        cursor.skip("final")
        if cursor.text not in ("{", ":"):
            return self._type_named(name)
        record = Record(name, self._source.locate(token if name else keyword), keyword.text == "union")
        while cursor.skip(":", ","):
            cursor.skip("public", "private", "protected")
            record.fields.append(Field("", self._named_type(), is_base=True))
        pack = self._source.pack_at(cursor.index)
        self._body(name, record)
        is_steady = pack == self._source.pack_at(cursor.index) and record.pack != UNKNOWN_PACK
        record.end = self._source.locate(cursor.take())
        if cursor.text == "__attribute__":
            self._attributes(attributes)
        record.align, record.pack = attributes.align, (attributes.is_packed or pack) if is_steady else UNKNOWN_PACK
        if name:
            self._types[self._qualified(name)] = record
        self.records.append(record)
        return record

    def _enum(self) -> CppType:
        cursor = self.cursor
        is_scoped = cursor.skip("class", "struct")
        name = cursor.qualified_name() if cursor.peek().kind == NAME else ""
        if cursor.text not in ("{", ":"):
            return self._type_named(name)
        type_ = self._specifiers(_Attributes(), set()) if cursor.skip(":") else Sized(4, 4)
        self._types[self._qualified(name)] = type_
        body = Cursor(cursor.bracketed() if cursor.text == "{" else [])
        value: int | None = 0
        with suppress(UnreadableError):
            while body.text:
                constant = body.name().text
                value = self._value(body.until(",")) if body.skip("=") else value
                for each in (f"{name}::{constant}", *(() if is_scoped else (constant,))):
                    self._constants[self._qualified(each)] = value
                value = None if value is None else value + 1
                body.skip(",")
        return type_

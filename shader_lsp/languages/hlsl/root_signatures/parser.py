"""Reads a root signature's text. As in DXC, the first syntax error ends the reading."""

import re
from collections.abc import Collection
from functools import lru_cache

from shader_lsp.languages.hlsl.root_signatures.model import LARGEST, Clause, Fault, RootSignature, Setting, Word
from shader_lsp.languages.hlsl.root_signatures.vocabulary import (
    AT_ROOT,
    IN_TABLE,
    ROOT_FLAGS,
    TABLE,
    Form,
    Takes,
    Value,
)
from shader_lsp.source import codes
from shader_lsp.source.phrases import closest, did_you_mean, listed

MOST_CHARACTERS = 1 << 20
MOST_CLAUSES = 4_096

_NUMBER = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?[fF]?"
_WORD = re.compile(rf"{_NUMBER}|[A-Za-z_][A-Za-z_0-9]*|[^ ]")  # only a space separates: not a tab
_INTEGER = re.compile(r"\+?0*([0-9]+)")
_REGISTER = re.compile(r"[btus](?=[0-9])0*([0-9]+)\w*")
_LARGEST_FLOAT = 3.4028234663852886e38
_CHOICES_SHOWN = 6
_TEXT_SHOWN = 60


class _SyntaxError(Exception):
    def __init__(self, fault: Fault) -> None:
        self.fault = fault


@lru_cache(maxsize=32)
def parse(text: str) -> RootSignature | Fault:
    if len(text) > MOST_CHARACTERS:
        message = f"this root signature has more than {MOST_CHARACTERS:,} characters"
        return Fault(Word("", 0, 1), f"{message}, and is not checked", code=codes.LIMIT_EXCEEDED)
    try:
        return _Parser(text).signature()
    except _SyntaxError as error:
        return error.fault


class _Parser:
    def __init__(self, text: str) -> None:
        self._matches = _WORD.finditer(text)
        self._clauses = 0
        self._next = Word("", 0, 0)
        self._take()

    def _take(self) -> Word:
        """The end of the text is an empty word, which lies on the last real one."""
        word, match = self._next, next(self._matches, None)
        self._next = Word(match[0], *match.span()) if match else word._replace(text="")
        return word

    def _accept(self, text: str) -> bool:
        return self._next.text == text and bool(self._take())

    def _expect(self, text: str, expected: str = "") -> None:
        if not self._accept(text):
            raise _unexpected(self._next, expected or f"'{text}'")

    def _keyword(self, choices: Collection[str], *others: str) -> Word:
        """`others` describe what else could have stood here."""
        word = self._take()
        lowered = word.text.lower()
        if known := next((each for each in choices if each.lower() == lowered), None):
            return word._replace(text=known)
        names = [f"'{each}'" for each in choices]
        if len(names) > _CHOICES_SHOWN + 1:
            names = [f"a word such as {names[0]}"]
        raise _unexpected(word, listed([*others, *names]), closest(word.text, choices) if word.text else None)

    def signature(self) -> RootSignature:
        result, flags = RootSignature(), None
        while self._next.text:
            if self._next.text.lower() == "sampler":
                message = f"a 'Sampler' must be inside a '{TABLE}'; at the root, there is only 'StaticSampler'"
                raise _SyntaxError(Fault(self._next, message))
            keyword = self._keyword((*AT_ROOT, "RootFlags"))
            if keyword.text != "RootFlags":
                result.clauses.append(self._clause(keyword, AT_ROOT[keyword.text]))
            elif flags:
                raise _SyntaxError(Fault(keyword, "'RootFlags' is given twice; join the flags with '|'", flags))
            else:
                self._expect("(")
                flags, result.flags = keyword, self._value(ROOT_FLAGS).words
                self._expect(")", "'|' or ')'")
            if self._next.text:
                self._expect(",")
        return result

    def _clause(self, keyword: Word, form: Form) -> Clause:
        self._clauses += 1
        if self._clauses > MOST_CLAUSES:
            message = f"this root signature has more than {MOST_CLAUSES:,} parameters and ranges"
            raise _SyntaxError(Fault(keyword, f"{message}, and is not checked", code=codes.LIMIT_EXCEEDED))
        clause = Clause(keyword)
        self._expect("(")
        self._entry(clause, form)
        while self._accept(","):
            self._entry(clause, form)
        self._expect(")", "',' or ')'")
        if form.letter and clause.register is None:
            raise _SyntaxError(Fault(keyword, f"'{keyword.text}' needs a register such as '{form.letter}0'"))
        if "num32BitConstants" in form.settings and "num32BitConstants" not in clause.settings:
            raise _SyntaxError(Fault(keyword, f"'{keyword.text}' needs 'num32BitConstants'"))
        return clause

    def _entry(self, clause: Clause, form: Form) -> None:
        if form.letter and (match := _REGISTER.fullmatch(self._next.text)):
            word = self._take()
            if clause.register:
                raise _SyntaxError(Fault(word, f"'{clause.keyword.text}' already has a register", clause.register))
            if word.text[0] != form.letter:
                message = f"'{clause.keyword.text}' needs a '{form.letter}' register, not '{word.text[0]}'"
                raise _SyntaxError(Fault(word, message))
            clause.register, clause.first = word, _integer(word, match[1])
            return
        if form.letter and self._next.text.lower() in map(str.lower, AT_ROOT):
            message = f"'{clause.keyword.text}' needs its ')' before '{self._next.text}'"
            raise _SyntaxError(Fault(self._next, message))
        if form.letter:
            name = self._keyword(form.settings, *([] if clause.register else [f"a register such as '{form.letter}0'"]))
        else:
            name = self._keyword((*IN_TABLE, *form.settings))
        if name.text in IN_TABLE:
            clause.ranges.append(self._clause(name, IN_TABLE[name.text]))
        elif name.text in clause.settings:
            raise _SyntaxError(Fault(name, f"'{name.text}' is given twice"))
        else:
            self._expect("=")
            clause.settings[name.text] = self._value(form.settings[name.text])

    def _value(self, value: Value) -> Setting:
        word = self._next
        integer = _INTEGER.fullmatch(word.text)
        if value.takes is Takes.WORD:
            return Setting((self._keyword(value.words),))
        if value.takes is Takes.FLAGS:
            if integer and integer[1] == "0":
                self._take()
                return Setting(())
            flags = [self._keyword(value.words, "0")]
            while self._accept("|"):
                flags.append(self._keyword(value.words))
            return Setting(tuple(flags))
        if integer:
            return Setting((self._take(),), _integer(word, integer[1]))
        if value.takes is Takes.INTEGER:
            return Setting((self._keyword(value.words, "a whole number"),), LARGEST)
        if not re.fullmatch(_NUMBER, word.text):
            raise _unexpected(word, "a number")
        if abs(number := float(word.text.rstrip("fF"))) > _LARGEST_FLOAT:
            raise _SyntaxError(Fault(word, "this number is too large for a float"))
        return Setting((self._take(),), number)


def _integer(word: Word, digits: str) -> int:
    if len(digits) > len(str(LARGEST)) or int(digits) > LARGEST:
        raise _SyntaxError(Fault(word, "this number does not fit in 32 bits"))
    return int(digits)


def _unexpected(word: Word, expected: str, suggestion: str | None = None) -> _SyntaxError:
    if not word.text:
        message = f"the root signature ends here; expected {expected}"
    elif word.text.isspace():
        message = "only spaces may separate the words of a root signature: no tabs, and no line breaks"
    elif suggestion:
        message = f"a root signature cannot have '{word.text}' here{did_you_mean(suggestion)}"
    else:
        message = f"expected {expected} in the root signature, not '{word.text[:_TEXT_SHOWN]}'"
    return _SyntaxError(Fault(word, message, suggestion=suggestion))

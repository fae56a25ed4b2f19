"""Rewords the error for a name that another language has, such as `lerp` in GLSL, and gives it a fix."""

import re
from bisect import bisect_left
from dataclasses import replace
from functools import cached_property
from itertools import chain, pairwise

from shader_lsp.ide.brackets import partner, split_at_commas
from shader_lsp.ide.token_search import raw_lines
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.foreign_names import WHOLE_NAME_USES, Translation, translations
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.types import Matrix, Scalar
from shader_lsp.source import codes
from shader_lsp.source.problems import Diagnostic, Edit
from shader_lsp.source.spans import Span
from shader_lsp.source.text import Location, SourceFile
from shader_lsp.syntax.nodes import NAME, NUMBER, Token

_CODES = (*codes.UNKNOWN_NAMES, codes.NO_OVERLOAD.name)
_NAME = re.compile(r"\w+")
_PLAIN_CALL = re.compile(r"[\w.]*\([^()]*(?:\([^()]*\))?\)")
_BEFORE_WHOLE = frozenset(("(", "[", "{", ",", ";", "=", "+=", "-=", "*=", "/=", "return"))
_AFTER_WHOLE = frozenset((")", "]", "}", ",", ";"))
_CHANGING = re.compile(r"\+\+|--|(?:[-+*/%&|^]|<<|>>)?=")
_MOST_REWORDED = 200
_PRODUCT = "mul"


def with_native_names(analysis: Analysis, found: list[Diagnostic]) -> list[Diagnostic]:
    unknown = [index for index, each in enumerate(found) if each.code in _CODES][:_MOST_REWORDED]
    if not unknown:
        return found
    translator, result = _Translator(analysis), list(found)
    for index in unknown:
        result[index] = translator.reworded(found[index]) or found[index]
    return result


class _Translator:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._tokens: dict[str, list[Token]] = {}

    def reworded(self, error: Diagnostic) -> Diagnostic | None:
        place, language = error.location, self._analysis.language.name
        name = found[0] if (found := _NAME.match(place.text)) else ""
        rows = translations(language, name)
        if not rows or name in self._declared:
            return None
        tokens = self._tokens_of(place.file)
        index = bisect_left(tokens, place.start, key=lambda token: token.start)
        if index == len(tokens) or tokens[index].text != name or (index and tokens[index - 1].text == "."):
            return None
        is_call = [each.text for each in tokens[index + 1 : index + 2]] == ["("]
        last = partner(tokens, index + 1) if is_call else None
        arguments = split_at_commas(tokens[index + 2 : last]) if last and last > index + 2 else []
        is_cast = [each.text for each in tokens[index - 1 : index + 3]] == ["(", name, ")", "("]
        code = codes.UNKNOWN_TYPE.name if is_cast else error.code
        row = next((each for each in rows if _fits(each, code, is_call, len(arguments))), None)
        if row is None:
            return None
        fix = None
        if row.replacement and row.use in WHOLE_NAME_USES:
            fix = Edit(f"Change to '{row.replacement}'", _place(place.file, tokens, index, index), row.replacement)
        elif row.replacement and last:
            fix = self._rewritten_call(row, place.file, tokens, index, last, arguments)
        title = language.upper() if language.endswith("sl") else language.capitalize()
        way = f"{title} writes '{row.replacement}'" if row.replacement else f"in {title},"
        remark = f" ({row.remark})" if row.replacement else f" {row.remark}"
        subject = f"{name}({row.use})" if error.code == codes.NO_OVERLOAD.name else name
        message = f"'{subject}' comes from {row.origin}; {way}{remark if row.remark else ''}"
        return replace(error, message=message, fix=fix, related=())

    @cached_property
    def _declared(self) -> set[str]:
        """The user's own globals, which may only be declared too late."""
        return set().union(*(checked.declared for checked in self._analysis.module.items))

    def _tokens_of(self, file: SourceFile) -> list[Token]:
        if file.path not in self._tokens:
            self._tokens[file.path] = list(chain.from_iterable(raw_lines(self._analysis, file)))
        return self._tokens[file.path]

    def _rewritten_call(
        self,
        row: Translation,
        file: SourceFile,
        tokens: list[Token],
        first: int,
        last: int,
        arguments: list[list[Token]],
    ) -> Edit | None:
        old, title = _place(file, tokens, first, last), f"Change to '{row.replacement}'"
        if row.use == "...":
            return Edit(title, old, row.replacement.replace("...", file.text[tokens[first + 1].end : old.end - 1]))
        if not all(arguments) or any(mark in old.text for mark in ("//", "/*", "#")):
            return None
        if tokens[first].text == _PRODUCT and not self._is_product(old):
            return None
        given, words = dict(zip(row.use.split(", "), arguments, strict=True)), _NAME.findall(row.replacement)
        if any(words.count(name) > 1 and self._may_change(each) for name, each in given.items()):
            return None

        def substituted(found: re.Match[str]) -> str:
            if (argument := given.get(found[0])) is None:
                return found[0]
            text = file.text[argument[0].start : argument[-1].end]
            before, after = row.replacement[: found.start()].rstrip()[-1:], row.replacement[found.end() :][:1]
            is_whole = before in ("(", ",") and after in (")", ",")
            return text if is_whole or self._is_operand(argument) else f"({text})"

        new = _NAME.sub(substituted, row.replacement)
        is_whole = (
            tokens[first - 1].text in _BEFORE_WHOLE and tokens[min(last + 1, len(tokens) - 1)].text in _AFTER_WHOLE
        )
        return Edit(title, old, new if is_whole or _PLAIN_CALL.fullmatch(row.replacement) else f"({new})")

    def _is_macro(self, token: Token) -> bool:
        return self._analysis.unit.final_state.get(token.text) is not None

    def _is_operand(self, tokens: list[Token]) -> bool:
        """Whether no operator beside it could pull it apart."""
        index = 0
        while index < len(tokens):
            token = tokens[index]
            if token.text in ("(", "["):
                index = partner(tokens, index) or len(tokens)
                if tokens[0] is token and index + 1 < len(tokens) and tokens[index + 1].text != ".":  # a cast
                    return False
            elif token.kind not in (NAME, NUMBER, ".") or self._is_macro(token):
                return False
            index += 1
        return True

    def _may_change(self, tokens: list[Token]) -> bool:
        """Whether to evaluate it twice could differ from once."""
        called = [each for each, after in pairwise(tokens) if after.text == "("]
        return any(_CHANGING.fullmatch(each.text) for each in tokens) or any(
            each.text in self._declared or self._is_macro(each) or "tomic" in each.text for each in called
        )

    def _is_product(self, call: Location) -> bool:
        """`mul` of two vectors is their dot product, which `*` is not."""
        analysis = self._analysis
        return any(
            isinstance(node, tree.Invalid)
            and any(isinstance(each.type, Matrix | Scalar) for each in node.operands)
            and (place := analysis.unit.locate(Span(checked.item.anchor, node.start, node.end))) is not None
            and (place.file.path, place.start, place.end) == (call.file.path, call.start, call.end)
            for checked in analysis.module.items
            if checked.problems
            for root in checked.nodes
            for node in tree.walk(root)
        )


def _place(file: SourceFile, tokens: list[Token], first: int, last: int) -> Location:
    return Location(file, tokens[first].start, tokens[last].end)


def _fits(row: Translation, code: str, is_call: bool, count: int) -> bool:
    if row.use not in WHOLE_NAME_USES:
        return count > 1 if row.use == "..." else count == len(row.use.split(", "))
    if code == codes.NO_OVERLOAD.name:
        return False
    if row.use == "name":
        return is_call or code == codes.UNKNOWN_TYPE.name
    return is_call == (row.use == "call")

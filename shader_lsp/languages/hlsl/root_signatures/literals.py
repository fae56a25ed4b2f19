"""Checks the root signatures in attributes and subobjects, and reports each fault where its word is spelled."""

import re
from bisect import bisect_right
from functools import cached_property

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.declarations.attributes import Attributes
from shader_lsp.languages.hlsl.root_signatures.model import Fault, Word
from shader_lsp.languages.hlsl.root_signatures.parser import parse
from shader_lsp.languages.hlsl.root_signatures.rules import faults_of
from shader_lsp.semantics.model.symbols import Function
from shader_lsp.semantics.model.types import Struct, Type
from shader_lsp.source.problems import Fix, Note, Problem, Severity
from shader_lsp.source.spans import Span
from shader_lsp.syntax.nodes import Node
from shader_lsp.syntax.preprocessing.macros import NOWHERE

_ESCAPE = re.compile(r"\\(?:[ \t\f\v]*(?:\r\n?|\n)|x[0-9a-fA-F]{1,2}|[0-7]{1,3}|.)")
_LETTERS = {"t": "\t", "n": "\n", "r": "\r"}
_RAY_STAGES = ("rgen", "rint", "rahit", "rchit", "rmiss", "rcall")
_FAULTS_SHOWN = 20


def check_attribute(context: Context, function: Function, attributes: Attributes) -> None:
    """DXC reads only that of the entry point that it compiles, and only for Direct3D."""
    attribute, marked = attributes["rootsignature"], attributes.get("shader")
    if context.version.is_vulkan or not attribute.values:
        return
    if marked and marked.word in _RAY_STAGES:
        message = "a ray tracing shader cannot have this attribute; declare a 'GlobalRootSignature'"
        context.report(hlsl_codes.INVALID_ROOT_SIGNATURE, attribute.node.name, message)
    elif marked or context.options.entry in (None, function.name):
        literal = _literal(context, attribute.node.items[0])
        if literal and literal.check(is_local=False):
            context.summary.root_signatures.append((function, literal.text, context.span(attribute.node.name)))


def check_subobject(context: Context, type_: Type, initializer: Node) -> None:
    is_signature = isinstance(type_, Struct) and type_.name in ("GlobalRootSignature", "LocalRootSignature")
    if not is_signature or context.version.is_vulkan or initializer.kind != "initializer_list":
        return
    assert isinstance(type_, Struct)
    if len(initializer.children) == 1 and (literal := _literal(context, initializer.children[0])):
        if literal.text:
            literal.check(is_local=type_.name == "LocalRootSignature")
        else:
            context.report(hlsl_codes.INVALID_ROOT_SIGNATURE, initializer, "a subobject's string cannot be empty")


class _Literal:
    """Adjacent string literals, which macros may have brought together from anywhere."""

    def __init__(self, context: Context, node: Node) -> None:
        self._context, self._node = context, node
        self.text = "".join(_ESCAPE.sub(_unescaped, piece.text[1:-1]) for piece in node.children)

    def check(self, *, is_local: bool) -> bool:
        """True if it has no error."""
        parsed = parse(self.text)
        faults = [parsed] if isinstance(parsed, Fault) else list(faults_of(parsed, is_local=is_local))
        self._context.problems += map(self._problem, faults[:_FAULTS_SHOWN])
        return not any(fault.code.severity is Severity.ERROR for fault in faults)

    def _problem(self, fault: Fault) -> Problem:
        span, use = self._span(fault.where), self._context.span(self._node)
        notes = [Note("the other one", self._span(fault.other))] if fault.other else []
        if span.anchor is not use.anchor:
            notes.append(Note("the root signature is used here", use))
        fix = (
            Fix(f"Change to '{fault.suggestion}'", span, fault.where.text, fault.suggestion)
            if fault.suggestion
            else None
        )
        return Problem(fault.code, fault.message, span, tuple(notes), fix)

    @cached_property
    def _runs(self) -> list[tuple[int, Node, int]]:
        """Where each stretch with no escape starts: in `text`, and in which literal and how far into it."""
        runs, length = [], 0
        for piece in self._node.children:
            into = 1
            runs.append((length, piece, into))
            for escape in _ESCAPE.finditer(piece.text, 1, len(piece.text) - 1):
                length += escape.start() - into + len(_unescaped(escape))
                into = escape.end()
                runs.append((length, piece, into))
            length += len(piece.text) - 1 - into
        return runs

    def _place(self, offset: int) -> tuple[Node, int]:
        start, piece, into = self._runs[bisect_right(self._runs, offset, key=lambda run: run[0]) - 1]
        return piece, into + offset - start

    def _span(self, word: Word) -> Span:
        (piece, start), (last, end) = self._place(word.start), self._place(word.end - 1)
        written = piece.spelled or self._context.span(piece)
        if written.anchor is NOWHERE.anchor or written.end - written.start != len(piece.text):
            return self._context.span(piece)  # from a setting's define, or made by `#`
        end = end + 1 if last is piece else len(piece.text) - 1
        return Span(written.anchor, written.start + start, written.start + end)


def _literal(context: Context, node: Node) -> _Literal | None:
    while node.kind == "parenthesized":
        node = node.expression
    return _Literal(context, node) if node.kind == "strings" else None


def _unescaped(escape: re.Match[str]) -> str:
    text = escape[0][1:]
    if text[-1] in "\r\n":
        return ""
    if text[0] in "01234567" or len(text) > 1:
        return chr(int(text[1:], 16) if text[0] == "x" else int(text, 8))
    return _LETTERS.get(text, text)

"""The strings of one host file, kept up to date while the user types in one of its shaders."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from functools import partial

from shader_lsp.source import limits
from shader_lsp.source.source_map import Placing
from shader_lsp.syntax.segments import Change
from shader_lsp.workspace.embedding import holes, recognition
from shader_lsp.workspace.embedding.drafts import UNKNOWN, Draft, Drafter, TooLongError, may_be_format
from shader_lsp.workspace.embedding.hole_values import HoleValues
from shader_lsp.workspace.embedding.host_code.expressions import Expressions, Gap, Run, StringExpression
from shader_lsp.workspace.embedding.host_code.quoting import SCRIPT, Format, plain_text
from shader_lsp.workspace.embedding.host_code.scripts import Script, scripts_in
from shader_lsp.workspace.embedding.host_code.tokens import HostCode, HostToken, Kind, Literal, lex
from shader_lsp.workspace.embedding.host_code.usage import Usage, Usages
from shader_lsp.workspace.embedding.hosts import Host, is_worth_lexing
from shader_lsp.workspace.embedding.shaders import ANY_SHADER, Shader, shader_in

_LARGEST_STRINGS = 5  # that one file has time for
_CODE_MARK = re.compile(r"[;{#]")
_TAG_MARK = re.compile("|".join(recognition.TAGS), re.IGNORECASE)
_SHADER_TYPE = re.compile(r"shader|[gh]lsl|wgsl|vertex|fragment")


@dataclass(eq=False)
class HostString:
    expression: StringExpression
    usage: Usage
    shader: Shader | None = None
    formats: dict[Run, Format | None] = field(default_factory=dict)  # of all the runs that it is made of
    inlined: set[StringExpression] = field(default_factory=set)
    is_too_long: bool = False
    draft: Draft | None = None  # before its holes are filled; only if it is made of its own literals alone
    placing: Placing = field(default_factory=Placing)

    def reaches(self, offset: int) -> bool:
        return self.placing.start <= offset <= self.placing.end

    def move(self, offset: int, shift: int) -> None:
        """The file has grown just before that offset, in another string."""
        start, end, moved = self.placing
        if start >= offset:
            self.placing = Placing(start + shift, end + shift, moved + shift)
        elif end >= offset:
            self.draft, self.placing = None, Placing(start, end + shift, moved)
            if self.shader:
                self.shader = replace(self.shader, draft=self.shader.draft.shifted(offset - moved, shift))


class Scan:
    """Tokens and expressions keep the offsets of the text that was lexed. Drafts have today's."""

    def __init__(self, host: Host, text: str, values: HoleValues) -> None:
        self.host, self.text, self.values = host, text, values
        scripts = list[Script]()
        if is_worth_lexing(host, text):
            scripts = scripts_in(text) if host is Host.HTML else [Script(0, len(text), "", "")]
        language = Host.JAVASCRIPT if host is Host.HTML else host
        tokens, unclosed = list[HostToken](), list[Literal]()
        for script in filter(lambda each: each.is_javascript, scripts):
            own, open_ones = lex(language, text[script.start : script.end], script.start)
            tokens += [*own, HostToken(Kind.MARK, ";", script.end, script.end, starts_line=True)]
            unclosed += open_ones
        self._code = HostCode(language, text, tokens)
        self._expressions = Expressions(self._code)
        self._growth: dict[Run, int] = {}  # how much longer each edited run has become
        self._is_sound = not unclosed and all(each.is_closed for each in scripts)
        usages = Usages(self._expressions)
        self.imports = usages.imports
        found = self._expressions.all()
        self.strings = [HostString(each, usages.of(each)) for each in _outermost(found) if self._may_be_shader(each)]
        self.strings += [_element(each, usages) for each in scripts if not each.is_javascript and each.end > each.start]
        self.strings += [_unclosed(each) for each in unclosed if each.quoting.spans_lines]
        budget = limits.STRING_PARTS * _LARGEST_STRINGS
        for each in self.strings:
            budget -= self._read(each, min(budget, limits.STRING_PARTS))
        # No edit that we follow can make a shader of the others.
        self.strings = [
            each
            for each in self.strings
            if each.shader or each.is_too_long or any(isinstance(part, Gap) for part in each.expression.parts)
        ]

    def moved(self, offset: int) -> int:
        return offset + sum(growth for run, growth in self._growth.items() if run.end <= offset)

    def update(self, text: str) -> bool:
        """Follows an edit that stays within the text of a shader. False for any other: that takes a new scan."""
        if text == self.text:
            return True
        start, end, shift = Change.between(self.text, text)
        run = self.run_at(start, end)
        if not self._is_sound or run is None or run[0].start == run[0].end or run[0].start in self._code.read:
            return False
        edited, run_end = run[0], self.moved(run[0].end) + shift
        match = plain_text(edited.quoting).match(text, self.moved(edited.start))
        if match is None or match.end() != run_end or run_end == self.moved(edited.start):
            return False
        if self.host is Host.HTML and "</script" in match[0].lower():  # it ends the element, even within a string
            return False
        self.text, self._growth[edited] = text, self._growth.get(edited, 0) + shift
        for each in self.strings:
            if not (each.reaches(start) and edited in each.formats):
                each.move(run_end - shift, shift)
            elif not self._type_into(each, start, end, text[start : end + shift]):
                self._read(each)
        return True

    def _type_into(self, string: HostString, start: int, end: int, typed: str) -> bool:
        """Spares drafting again a shader that has a literal for each line. False if it must be."""
        if string.draft is None or any(string.formats.values()):
            return False
        low, high, moved = string.placing
        draft = string.draft.shifted(0, moved) if moved else string.draft
        high += len(typed) - (end - start)
        if (edited := draft.edited(start, end, typed)) is None or may_be_format(self.text[low:high]):
            return False
        string.draft = edited
        self._judge(string, edited, Placing(low, high))
        return True

    def run_at(self, start: int, end: int) -> tuple[Run, Format | None] | None:
        """The run of a shader that holds the range, and how it is formatted."""
        near = (each for each in self.strings if each.shader and each.reaches(start))
        runs = (entry for each in near for entry in each.formats.items())
        return next(
            (entry for entry in runs if self.moved(entry[0].start) <= start and end <= self.moved(entry[0].end)), None
        )

    def text_of(self, expression: StringExpression) -> str:
        try:
            return self._drafter(limits.STRING_PARTS).draft(expression, None).text
        except TooLongError:
            return UNKNOWN

    def _drafter(self, budget: int) -> Drafter:
        return Drafter(self.text, self.moved, self._expressions.constant, budget)

    def _may_be_shader(self, expression: StringExpression) -> bool:
        """Most strings are a few words, which need no closer look."""
        only, before = (
            expression.parts[0] if expression.parts else None,
            range(expression.first - 8, expression.first + 1),
        )
        if len(expression.parts) != 1 or not isinstance(only, Run) or only.quoting.spans_lines:
            return only is not None
        return bool(_CODE_MARK.search(self.text, only.start, only.end)) or any(
            _TAG_MARK.search(self._code[at].comment) for at in before
        )

    def _read(self, string: HostString, budget: int = limits.STRING_PARTS) -> int:
        """Returns how much of the budget that took."""
        drafter = self._drafter(budget)
        try:
            draft = drafter.draft(string.expression, string.usage.format)
        except TooLongError:
            string.shader, string.is_too_long, self._is_sound = None, True, False
            return budget
        string.formats, string.inlined = drafter.formats, drafter.inlined
        is_plain = all(isinstance(each, Run) or isinstance(each.value, str) for each in string.expression.parts)
        string.draft = draft if is_plain else None
        runs = [self.moved(offset) for each in drafter.formats for offset in (each.start, each.end)]
        places = [*runs, *(offset for each in draft.pieces for offset in (each.document_start, each.document_end))]
        self._judge(string, draft, Placing(min(places, default=0), max(places, default=0)))
        return budget - drafter.budget

    def _judge(self, string: HostString, draft: Draft, placing: Placing) -> None:
        with_values = partial(holes.with_values, document=self.text, given=self.values)
        string.shader = shader_in(draft, string.usage, self.host, self.imports, with_values)
        string.placing = placing


def _outermost(expressions: list[StringExpression]) -> list[StringExpression]:
    """Without those whose runs another has taken over, as a joined list does."""
    taken: set[int] = set()
    result = []
    for each in expressions:
        starts = {part.start for part in each.parts if isinstance(part, Run)}
        if taken.isdisjoint(starts):
            result.append(each)
            taken |= starts
    return result


def _element(script: Script, usages: Usages) -> HostString:
    usage = usages.of_element(script.id)
    usage.keys.append(script.type)
    if _SHADER_TYPE.search(script.type):
        usage.tag = next((name for name in ("wgsl", "hlsl", "glsl") if name in script.type), ANY_SHADER)
    elif script.type.rpartition("/")[2] in recognition.FOREIGN_TAGS:
        usage.tag = "html"
    return HostString(
        StringExpression(0, 0, [Run(script.start, script.end, SCRIPT)], is_closed=script.is_closed), usage
    )


def _unclosed(literal: Literal) -> HostString:
    run = Run(literal.start, literal.end, literal.quoting)
    return HostString(StringExpression(0, 0, [run], is_closed=False), Usage())

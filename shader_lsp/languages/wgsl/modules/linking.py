"""Ties the names in items to their declarations under one setting of the flags, and orders what they reach."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

from shader_lsp.languages.wgsl import codes as wgsl_codes
from shader_lsp.languages.wgsl.modules.flags.conditions import Values, holds
from shader_lsp.languages.wgsl.modules.project import ModuleFile
from shader_lsp.languages.wgsl.modules.resolution import ROOT, Global, Meaning, Missing, Modules, unknown_value
from shader_lsp.languages.wgsl.modules.syntax.chunks import Chunk
from shader_lsp.languages.wgsl.modules.syntax.imports import WILDCARD
from shader_lsp.languages.wgsl.modules.syntax.readings import Reading, WgslItem, hole_names, reading_of
from shader_lsp.languages.wgsl.modules.syntax.sources import Imported
from shader_lsp.languages.wgsl.syntax.item_dependencies import DIRECTIVES, IMPORT
from shader_lsp.languages.wgsl.syntax.ordering import cycle_problem
from shader_lsp.languages.wgsl.tables.compilers import NAGA
from shader_lsp.source.problems import Fix, Problem
from shader_lsp.source.spans import Span
from shader_lsp.syntax.nodes import Node

UNKNOWN = ""  # the link of a name that may exist, but that we know nothing of


class Finding(NamedTuple):
    problem: Problem
    site: int  # the offset in its chunk of the code that has it, though it may be shown elsewhere


class Use(NamedTuple):
    written: str
    target: Global
    span: Span  # of the import that brings the name in, or else of the name


@dataclass(slots=True, eq=False)
class Linked:
    module: ModuleFile
    reading: Reading
    item: WgslItem
    uses: list[Use]
    findings: list[Finding]


class Setting:
    """One setting of the flags, with what has been linked under it. It stays good as long as `Loaded` does."""

    def __init__(self, values: Values, *, is_main: bool) -> None:
        self.values = values
        self.is_main = is_main
        self.linked: WeakKeyDictionary[Chunk, tuple[Reading, list[Linked]]] = WeakKeyDictionary()
        self.declarers: tuple[dict[Global, Linked], dict[Global, Linked]] = {}, {}  # whole, and in outline


class Binder:
    def __init__(self, modules: Modules, setting: Setting) -> None:
        self.modules = modules
        self.setting = setting

    def reading(self, chunk: Chunk) -> Reading:
        return reading_of(chunk, self.modules.syntax, self.setting.values, self.modules.constants)

    def linked(self, module: ModuleFile, chunk: Chunk) -> tuple[Reading, list[Linked]]:
        found = self.setting.linked.get(chunk)
        if found is None:
            self.modules.pause()
            reading = self.reading(chunk)
            items = (item for item in reading.segment.items if module is ROOT or item not in reading.statements)
            found = self.setting.linked[chunk] = reading, [self._link(module, chunk, reading, each) for each in items]
        return found

    def declaring_chunk(self, target: Global) -> Chunk | None:
        source = self.modules.source(target.module)
        for chunk in source.exports.get(target.name, ()) if source else ():
            outline = chunk.outline
            guards = (outline.token_guards[each.at] for each in outline.declarations[target.name] if each.is_global)
            if any(holds(guard, self.setting.values) for guard in guards):
                return chunk
        return None

    def meaning(self, module: ModuleFile, written: str) -> Meaning | None:
        """None for a name that is not a global's."""
        missing = None
        for each in self.modules.meanings(module, written):
            if not holds(each.guard, self.setting.values):
                continue
            if isinstance(each.target, Missing):
                missing = missing or each
            elif self.declaring_chunk(each.target):
                return each
            elif each.via or "::" in written:
                place = "::".join(self.modules.path_of(each.target.module))
                message = f"'{place}' declares '{each.target.name}' only under a condition that does not hold here"
                missing = missing or each._replace(target=Missing(wgsl_codes.MISSING_ITEM, message, 0))
        return missing

    def key_of(self, target: Global) -> str:
        return self.modules.prefix_of(target.module) + target.name

    def _link(self, module: ModuleFile, chunk: Chunk, reading: Reading, item: WgslItem) -> Linked:
        links: dict[str, str] = {}
        uses, findings = list[Use](), list[Finding]()
        for written, node, meaning in self._named(module, chunk, reading, item):
            if meaning is None:
                is_unseen = self._may_be_imported(module, written) or self._may_be_in_gap(module, chunk, node)
                links |= {written: UNKNOWN} if is_unseen else {}
            elif isinstance(meaning.target, Global):
                links[written] = self.key_of(meaning.target)
                span = meaning.via.name_span if meaning.via else Span(item.anchor, node.start, node.end)
                uses.append(Use(written, meaning.target, span))
            else:
                links[written] = UNKNOWN
                if item.state.kind != IMPORT and not self._may_be_imported(module, written):
                    findings += _findings(meaning.target, meaning.via, item, written, node)
        copy = reading.linked(item, self.modules.prefix_of(module), links, is_main=self.setting.is_main)
        return Linked(module, reading, copy, uses, findings)

    def _named(
        self, module: ModuleFile, chunk: Chunk, reading: Reading, item: WgslItem
    ) -> Iterator[tuple[str, Node, Meaning | None]]:
        if statement := reading.statements.get(item):
            for leaf in (each for each in statement.imports if each.name.text != WILDCARD):
                for each in self.modules.imported(module, Imported(chunk, statement, leaf)):
                    is_kept = holds(each.guard, self.setting.values)
                    if isinstance(each.target, Global) and is_kept and self.declaring_chunk(each.target):
                        yield leaf.name.text, leaf.name, each
                        break
        for written, node in item.state.used.items():
            if "#" in written:
                name = next(each for each in hole_names(node) if self.modules.constants.get(each) is None)
                yield written, node, Meaning((), unknown_value(name))
            elif written:
                yield written, node, self.meaning(module, written)

    def _may_be_in_gap(self, module: ModuleFile, chunk: Chunk, name: Node) -> bool:
        source = self.modules.source(module)
        assert source
        is_after_gap = source.has_global_gap or (chunk.gaps and min(chunk.gaps) < name.start)
        return bool(is_after_gap) and not NAGA.declares(name.text)

    def _may_be_imported(self, module: ModuleFile, written: str) -> bool:
        """By an import that has an error of its own."""
        source = self.modules.source(module)
        assert source
        if written.partition("::")[0] in source.names_in_broken_imports and not NAGA.declares(written):
            return True
        wildcards = source.imports.get(WILDCARD, ()) if "::" not in written else ()
        return any(not self.modules.namespace_of(module, each) for each in wildcards) and not NAGA.declares(written)


def problem_at(missing: Missing, span: Span, text: str) -> Problem:
    near = missing.suggestion
    return Problem(
        missing.code, missing.message, span, fix=Fix(f"Change to '{near}'", span, text, near) if near else None
    )


def import_problem(missing: Missing, via: Imported, further: int = 0) -> Problem:
    """`further` segments followed the imported name."""
    index = max(len(via.leaf.path) - 1 - missing.from_end + further, 0)
    return problem_at(missing, via.span(index), via.leaf.path[index].text)


def _findings(missing: Missing, via: Imported | None, item: WgslItem, written: str, first: Node) -> Iterator[Finding]:
    """One for each use, as flags may keep any of them."""
    segments = written.split("::")
    index = len(segments) - 1 - missing.from_end
    tokens: list[Node] = [each for each in item.tokens if each.text == written and each.start >= first.start]
    for token in tokens or [first]:
        if via and index <= 0:
            yield Finding(import_problem(missing, via, len(segments) - 1), token.start)
        else:
            start, end = segment_extent(token, max(index, 0))
            yield Finding(problem_at(missing, Span(item.anchor, start, end), segments[max(index, 0)]), token.start)


def segment_extent(path: Node, index: int) -> tuple[int, int]:
    segments = path.text.split("::")
    if index == len(segments) - 1 and index:
        return path.end - len(segments[-1]), path.end
    if path.end - path.start != len(path.text):  # it has spaces, or a hole
        return path.start, path.end
    start = path.start + sum(len(each) + 2 for each in segments[:index])
    return start, start + len(segments[index])


@dataclass(slots=True)
class Order:
    directives: list[Linked] = field(default_factory=list)
    declarations: list[Linked] = field(default_factory=list)  # each after those that it uses
    used: int = 0  # how many of those are in the program; the others are only imported
    early: set[str] = field(default_factory=set)  # the names that a cycle uses before they can be checked
    problems: list[Problem] = field(default_factory=list)
    reached: dict[ModuleFile, Span] = field(default_factory=dict)  # each other module, and from where in the root


class Sorter:
    """Orders some chunks of the root with all that they use. `in_outline` leaves out the bodies of the others."""

    def __init__(self, binder: Binder, chunks: Collection[Chunk], *, in_outline: bool) -> None:
        self.order = Order()
        self._binder = binder
        self._chunks = {chunk.anchor: chunk for chunk in chunks}
        self._in_outline = in_outline
        self._known = binder.setting.declarers[in_outline]
        self._in_root: dict[Global, Linked | None] = {}
        self._done: set[Linked] = set()

    def sort(self) -> Order:
        order, binder = self.order, self._binder
        own = [each for chunk in self._chunks.values() for each in binder.linked(ROOT, chunk)[1]]
        order.directives = self._nameless(ROOT, lambda kind: kind in DIRECTIVES)
        for each in own:
            if each.item.state.kind not in (*DIRECTIVES, IMPORT):
                for name in each.item.state.declared:  # an earlier one of that name makes this one the error
                    self._add(self._declarer(Global(ROOT, name)) or each, None)
                self._add(each, None)
        count = 0
        while count < len(order.reached):
            module, via = list(order.reached.items())[count]
            count += 1
            order.directives += self._nameless(module, lambda kind: kind in DIRECTIVES)
            for each in () if self._in_outline else self._nameless(module, lambda kind: kind == "const_assert"):
                self._add(each, via)
        order.used = len(order.declarations)
        for each in own:
            if each.item.state.kind == IMPORT:
                self._add(each, None)
        return order

    def _nameless(self, module: ModuleFile, is_wanted: Callable[[str], bool]) -> list[Linked]:
        source = self._binder.modules.source(module)
        found: Iterable[Chunk] = source.nameless if source else ()
        linked = (each for chunk in found for each in self._binder.linked(module, chunk)[1])
        return [each for each in linked if is_wanted(each.item.state.kind)]

    def _declarer(self, target: Global) -> Linked | None:
        if target in self._in_root:
            return self._in_root[target]
        found, is_own = None, target.module is ROOT
        if chunk := self._binder.declaring_chunk(target):
            given = self._chunks.get(chunk.anchor) if is_own else None
            _, linked = self._binder.linked(target.module, given or (chunk.outline if self._in_outline else chunk))
            found = next((each for each in linked if target.name in each.item.state.declared), None)
        if is_own:
            self._in_root[target] = found
        elif found:
            self._known[target] = found
        return found

    def _add(self, first: Linked, via: Span | None) -> None:
        done, known, order = self._done, self._known, self.order
        if first in done:
            return
        # Each item on the way, with the use that led to it and the uses that it still has to follow.
        stack: list[tuple[Linked, Use | None, Iterator[Use]]] = [(first, None, iter(first.uses))]
        open_items = {first}
        while stack:
            current, _, uses = stack[-1]
            for use in uses:
                needed = known.get(use.target) or self._declarer(use.target)
                if needed is None or needed in done:
                    continue
                if needed in open_items:
                    self._note_cycle(stack, needed, use)
                    continue
                if current.module is ROOT:
                    via = use.span
                if needed.module not in order.reached and needed.module is not ROOT and via:
                    order.reached[needed.module] = via
                stack.append((needed, use, iter(needed.uses)))
                open_items.add(needed)
                break
            else:
                stack.pop()
                open_items.remove(current)
                done.add(current)
                order.declarations.append(current)

    def _note_cycle(self, stack: list[tuple[Linked, Use | None, Iterator[Use]]], needed: Linked, last: Use) -> None:
        self.order.early.add(self._binder.key_of(last.target))
        steps = stack[next(index for index, step in enumerate(stack) if step[0] is needed) :]
        if not any(step[0].item.is_broken for step in steps):
            names = [last.target.name, *(use.written for _, use, _ in steps[1:] if use), last.written]
            self.order.problems.append(cycle_problem([step[0].item for step in steps], names))

"""A function without the statements that the usual setting has settled, and that no other statement needs.

Other settings are tried on what is left. Most edits leave that as it was, and so need no trial.
"""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from shader_lsp.languages.wgsl.modules.flags.conditions import holds
from shader_lsp.languages.wgsl.modules.flags.verdicts import Trial
from shader_lsp.languages.wgsl.modules.linking import Finding
from shader_lsp.languages.wgsl.modules.syntax.chunks import Chunk
from shader_lsp.languages.wgsl.types.traits import has_error
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Variable

# Statements with these shape the function, or its control flow.
_STRUCTURAL = frozenset(("return", "break", "continue", "discard", "if", "else", "while", "case", "default", "@"))


class Reduction(NamedTuple):
    chunk: Chunk
    first: Trial  # with the findings in what is left
    certain: list[Finding]  # those in the other statements
    key: Hashable  # equal for two whose trials come out the same


def reduced(chunk: Chunk, first: Trial, is_certain: Callable[[Finding], bool]) -> Reduction | None:
    """None unless the chunk is one function. A finding `is_certain` if no flag has a part in it."""
    if chunk.outline is chunk or chunk.gaps:
        return None
    tokens = chunk.tokens
    texts = [token.text for token in tokens]
    doubts = [each.site for each in first.findings if not is_certain(each)]
    if doubts or first.uses_errors:  # those errors may hide real ones
        doubts += _untyped(first)
    doubts.sort()
    unsettled = {guard for guard in chunk.guards if not holds(guard, first.values)}.union(chunk.fragments)
    guards, is_kept = chunk.token_guards, [True] * len(tokens)
    settled = []
    for start, end in _simple_statements(texts, len(chunk.outline.tokens) - 1):
        is_even = guards[start:end].count(guards[start]) == end - start and guards[start] not in unsettled
        if is_even and bisect_left(doubts, tokens[start].start) == bisect_left(doubts, tokens[end - 1].end):
            settled.append((start, end))
            is_kept[start:end] = [False] * (end - start)
    needed = {text for index, text in enumerate(texts) if is_kept[index] and texts[index - 1] != "."}
    skipped = {name for checked in first.items for name in checked.item.skipped_names}
    for start, end in reversed(settled):
        if not needed.isdisjoint(_declared(texts[start:end], skipped)):
            needed.update(texts[start:end])
            is_kept[start:end] = [True] * (end - start)

    left, runs, done = Chunk(chunk.before), list[Hashable](), 0
    left.anchor, left.length, left.text = chunk.anchor, chunk.length, chunk.text
    for part in chunk.parts:
        kept = part._replace(tokens=[])
        for is_left, group in groupby(range(done, done := done + len(part.tokens)), is_kept.__getitem__):
            if is_left:
                run = [tokens[index] for index in group]
                kept.tokens.extend(run)
                runs.append((part.guard, chunk.text[run[0].start : run[-1].end]))
        left.parts.append(kept)
    certain, findings = list[Finding](), list[Finding]()
    for each in first.findings:
        (findings if is_kept[chunk.index_at(each.site)] else certain).append(each)
    recovered = [extent for checked in first.items for extent in checked.item.recovered_ranges]
    key = (
        tuple(runs),
        first.has_errors,
        tuple((left.index_at(each.site), each.problem.code) for each in findings),
        tuple(left.index_at(offset) for extent in recovered for offset in extent),
    )
    return Reduction(left, replace(first, findings=findings), certain, key)


def _simple_statements(texts: list[str], first: int) -> Iterator[tuple[int, int]]:
    start, is_heading = first, False
    for index in [index for index in range(first, len(texts)) if texts[index] in (";", "{", "}")]:
        words = texts[start:index]
        is_heading = texts[index] == ";" and (is_heading or "for" in words)
        if texts[index] == ";" and not is_heading and _STRUCTURAL.isdisjoint(words):
            yield start, index + 1
        start = index + 1


def _declared(texts: list[str], skipped: set[str]) -> Iterator[str]:
    """A statement that lacks its `;` runs into the next, so there may be several."""
    for index, text in enumerate(texts[:-1]):
        if text in ("let", "var", "const"):
            yield from texts[index + 1 :] if texts[index + 1] == "<" else texts[index + 1 : index + 2]
        elif text in skipped and texts[index + 1] in ("=", ":") and texts[index - 1] != ".":
            yield text


def _untyped(trial: Trial) -> Iterator[int]:
    for checked in trial.items:
        for node in (node for root in (*checked.nodes, *checked.loose_expressions) for node in tree.walk(root)):
            typed = node.variable if isinstance(node, tree.Declare) else node
            if isinstance(typed, Variable | tree.Expression) and has_error(typed.type):
                yield node.start

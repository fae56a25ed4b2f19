"""Finds declarations whose locations or byte ranges overlap."""

from collections.abc import Callable, Iterator

from shader_lsp.languages.glsl.checking.summary import Claim
from shader_lsp.source.problems import Code, Note, Problem
from shader_lsp.source.spans import Span

_COMPARED = 16  # with each claim, so that many claims on one place cost no more than a few


def collisions(claims: list[Claim]) -> Iterator[tuple[Claim, Claim]]:
    """Each pair that shares a position, the earlier declaration first."""
    reaching: list[tuple[int, Claim]] = []
    for order, claim in sorted(enumerate(claims), key=lambda entry: entry[1][:2]):
        reaching = [each for each in reaching if each[1].space == claim.space and each[1].end > claim.start]
        for other_order, other in reaching[:_COMPARED]:
            yield (other, claim) if other_order < order else (claim, other)
        reaching.append((order, claim))


def problems(claims: list[Claim], code: Code, judge: Callable[[Claim, Claim], str]) -> Iterator[Problem]:
    """At most one for a declaration. `judge` gives the error message for a pair, or gives nothing if they may share."""
    reported: set[Span] = set()
    for earlier, later in collisions(claims):
        if later.span not in reported and earlier.span != later.span and (message := judge(earlier, later)):
            reported.add(later.span)
            yield Problem(code, message, later.span, (Note(f"'{earlier.name}' is declared here", earlier.span),))


def byte_problems(claims: list[Claim]) -> Iterator[Problem]:
    def judge(earlier: Claim, later: Claim) -> str:
        return f"'{later.name}' overlaps '{earlier.name}' at byte {max(earlier.start, later.start)} of {later.space}"

    for code in dict.fromkeys(claim.kind for claim in claims):
        assert isinstance(code, Code)
        yield from problems([claim for claim in claims if claim.kind is code], code, judge)

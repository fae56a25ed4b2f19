"""Conditions on flags: whether they hold, and how to make them hold."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from shader_lsp.source import limits

Values = Mapping[str, str | None]  # None for a flag that is not defined

COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_BOOLEANS = {"true": 1, "false": 0}
_LONGEST_NUMBER = 20
ON = "on"  # the value of a flag that is only known to be defined


class Test(NamedTuple):
    """`kind` is `defined`, `flag`, a comparison of `name` with `number`, or `not`, `all` or `any` of the operands."""

    kind: str
    name: str = ""
    number: int = 0
    operands: tuple[Test, ...] = ()


TRUE, FALSE = Test("all"), Test("any")

Guard = tuple[Test, ...]  # what must hold for some code to be kept


def negated(test: Test) -> Test:
    return test.operands[0] if test.kind == "not" else Test("not", operands=(test,))


def opposite(guard: Guard) -> Guard:
    return (negated(Test("all", operands=guard)),)


def number_of(text: str) -> int | None:
    if text in _BOOLEANS:
        return _BOOLEANS[text]
    digits = text.removeprefix("-").removesuffix("u")
    is_number = digits.isascii() and digits.isdigit() and len(digits) <= _LONGEST_NUMBER
    return int(text.removesuffix("u")) if is_number else None


def _passes(test: Test, value: str | None) -> bool:
    if value is None or test.kind == "defined":
        return value is not None
    number = number_of(value)
    if test.kind == "flag":
        return number != 0
    return number is not None and COMPARISONS[test.kind](number, test.number)


def _is_true(test: Test, values: Values) -> bool:
    if test.name:
        return _passes(test, values.get(test.name))
    if test.kind == "not":
        return not _is_true(test.operands[0], values)
    return (all if test.kind == "all" else any)(_is_true(each, values) for each in test.operands)


def holds(guard: Guard, values: Values) -> bool:
    return not guard or all(_is_true(test, values) for test in guard)


def _leaves(tests: Iterable[Test]) -> Iterator[Test]:
    for test in tests:
        yield from (test,) if test.name else _leaves(test.operands)


def _telling_values(test: Test) -> tuple[str | None, ...]:
    if test.kind in COMPARISONS:
        return tuple(str(test.number + step) for step in (0, 1, -1))
    return ON, None


def choices_in(guards: Iterable[Guard], known: Values) -> dict[str, list[str | None]]:
    """The unknown flags that the guards test, each with enough values to tell all its tests apart."""
    found: dict[str, dict[str | None, None]] = {}
    for test in _leaves(test for guard in guards for test in guard):
        if test.name not in known:
            found.setdefault(test.name, {}).update(dict.fromkeys(_telling_values(test)))
    return {name: list(values) for name, values in found.items()}


def satisfying(guard: Guard, fixed: Values) -> dict[str, str | None] | None:
    """`fixed` with further values under which the guard holds. None if there are none, or they are too hard to find."""
    choices = choices_in([guard], fixed)
    # Each way that is still open: the values so far, and a linked list of the tests that must still come out so.
    ways: list[tuple[dict[str, str | None], _Goals]] = [(dict(fixed), _goals(guard, True, None))]
    for _ in range(limits.CONDITION_STEPS):
        if not ways:
            break
        values, goals = ways.pop()
        if goals is None:
            return values
        test, wanted, rest = goals
        if test.name in values:
            ways += [(values, rest)] if _passes(test, values[test.name]) == wanted else []
        elif test.name:
            fitting = (each for each in reversed(choices[test.name]) if _passes(test, each) == wanted)
            ways += [({**values, test.name: each}, rest) for each in fitting]
        elif test.kind == "not":
            ways.append((values, _Goal(test.operands[0], not wanted, rest)))
        elif (test.kind == "all") == wanted:
            ways.append((values, _goals(test.operands, wanted, rest)))
        else:
            ways += [(values, _Goal(each, wanted, rest)) for each in reversed(test.operands)]
    return None


class _Goal(NamedTuple):
    test: Test
    wanted: bool
    rest: _Goal | None


_Goals = _Goal | None


def _goals(tests: tuple[Test, ...], wanted: bool, rest: _Goals) -> _Goals:
    for test in reversed(tests):
        rest = _Goal(test, wanted, rest)
    return rest


def implies(guard: Guard, other: Guard, known: Values) -> bool:
    return not other or satisfying(guard + opposite(other), known) is None


def satisfying_most(guards: Iterable[Guard], fixed: Values) -> dict[str, str | None]:
    """Makes each guard hold that those before it allow."""
    values = dict(fixed)
    for guard in guards:
        values = satisfying(guard, values) or values
    return values


def spelled(guard: Guard) -> str:
    return _spelled(Test("all", operands=guard), is_outermost=True)


def _spelled(test: Test, *, is_outermost: bool = False) -> str:
    if test.name:
        return f"{test.name} {test.kind} {test.number}" if test.kind in COMPARISONS else test.name
    if test.kind == "not":
        inner = _spelled(test.operands[0])
        return f"!({inner})" if test.operands[0].kind in COMPARISONS else f"!{inner}"
    text = (" && " if test.kind == "all" else " || ").join(map(_spelled, test.operands))
    text = text or ("true" if test.kind == "all" else "false")
    return text if is_outermost or len(test.operands) < 2 else f"({text})"

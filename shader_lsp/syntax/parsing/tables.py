"""LALR tables: built by lark from `grammars/`, and cached on disk. The only module that knows lark."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from platformdirs import user_cache_path

from shader_lsp.syntax.nodes import Shape

if TYPE_CHECKING:
    from lark import Lark

_FORMAT = b"tables 1\n"
_PACKAGE = Path(__file__).parents[2]
# A wheel has the grammars inside the package, a checkout beside it.
GRAMMARS = _PACKAGE / "grammars" if (_PACKAGE / "grammars").is_dir() else _PACKAGE.parent / "grammars"

_CHILD_NAMES = re.compile(r"// (\w+)\(([\w*, ]+)\)$", re.MULTILINE)

PLACEHOLDER = -1


class Rule(NamedTuple):
    symbol: str
    length: int
    kind: str
    # For each child: its index on the right-hand side (or PLACEHOLDER), and whether its own children are spliced in.
    children: list[tuple[int, bool]]
    # Whether a lone child stands for the whole (lark's `?rule`).
    collapses: bool


class Tables(NamedTuple):
    """An action is a state to shift or go to, or `~index` of the rule to reduce by."""

    actions: list[dict[str, int]]
    rules: list[Rule]
    start: int
    accept: int
    shapes: dict[str, Shape]  # by the kind of node


def grammar_text(name: str) -> str:
    return (GRAMMARS / f"{name}.lark").read_text("utf-8")


def load_tables(name: str) -> Tables:
    grammar = grammar_text(name)
    cache = user_cache_path("shader-lsp") / f"{name}-{_digest(_FORMAT + grammar.encode()).decode()}.json"
    with contextlib.suppress(OSError):
        checksum, _, body = cache.read_bytes().partition(b"\n")
        if checksum == _digest(body):
            actions, rules, start, accept = json.loads(body)
            return Tables(actions, [Rule(*rule) for rule in rules], start, accept, _shapes(grammar))
    tables = _extract(build_lark(grammar), _shapes(grammar))
    with contextlib.suppress(OSError):
        body = json.dumps(tables[:-1]).encode()
        cache.parent.mkdir(parents=True, exist_ok=True)
        scratch = cache.with_suffix(f".{os.getpid()}")
        scratch.write_bytes(_digest(body) + b"\n" + body)
        scratch.replace(cache)
    return tables


def _shapes(grammar: str) -> dict[str, Shape]:
    """`call(callee, *items)` names the first child, and all the rest."""
    shapes: dict[str, Shape] = {}
    for kind, listed in _CHILD_NAMES.findall(grammar):
        names = listed.split(", ")
        star = next((index for index, name in enumerate(names) if name[0] == "*"), len(names))
        places = [*range(star), slice(star, star + 1 - len(names) or None), *range(star + 1 - len(names), 0)]
        shapes[kind] = {sys.intern(name.lstrip("*")): place for name, place in zip(names, places, strict=False)}
    return shapes


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest()[:20].encode()


def build_lark(grammar: str, *, debug: bool = False) -> Lark:
    from lark import Lark  # slow to import, and not needed once the tables are cached

    return Lark(grammar, parser="lalr", lexer="basic", maybe_placeholders=True, debug=debug)


def token_kinds(parser: Lark) -> dict[str, str]:
    """Our kind for each of lark's terminals: the text of a literal one, else its name."""
    return {terminal.name: terminal.pattern.value for terminal in parser.terminals if terminal.pattern.type == "str"}


def _extract(parser: Lark, shapes: dict[str, Shape]) -> Tables:
    from lark.parsers.lalr_analysis import Shift

    kinds = token_kinds(parser)
    table = parser.parser.parser._parse_table
    numbers = {rule: number for number, rule in enumerate(parser.rules)}
    # Rule names get a prefix, as a rule may be called like a keyword.
    names = {**{rule.origin.name: f"<{rule.origin.name}" for rule in parser.rules}, **kinds}
    actions = [
        {
            names.get(symbol, str(symbol)): target if action is Shift else ~numbers[target]
            for symbol, (action, target) in table.states[state].items()
        }
        for state in range(len(table.states))
    ]
    return Tables(
        actions, list(map(_rule, parser.rules)), table.start_states["start"], table.end_states["start"], shapes
    )


def _rule(rule: Any) -> Rule:
    children: list[tuple[int, bool]] = []
    symbols = iter(enumerate(rule.expansion))
    for is_placeholder in rule.options.empty_indices or [False] * len(rule.expansion):
        if is_placeholder:
            children.append((PLACEHOLDER, False))
            continue
        index, symbol = next(symbols)
        if not symbol.is_term:
            children.append((index, symbol.name.startswith("_")))
        elif rule.options.keep_all_tokens or not symbol.filter_out:
            children.append((index, False))
    kind = str(rule.alias or rule.origin.name)
    return Rule(f"<{rule.origin.name}", len(rule.expansion), kind, children, rule.options.expand1 and not rule.alias)

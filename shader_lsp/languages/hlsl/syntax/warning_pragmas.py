"""`#pragma dxc diagnostic` and `#pragma warning`, which name warnings as DXC and FXC do."""

import re

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.source.environment import Key
from shader_lsp.syntax.nodes import Token
from shader_lsp.syntax.preprocessing.preprocessor import Preprocessor
from shader_lsp.syntax.preprocessing.warning_switches import SWITCHED_CODES, Action, WarningSwitch

# Each of our codes, with DXC's groups (without their `-W`) and FXC's numbers that stand for it.
NAMES = {
    "implicit-truncation": "conversion 3206",
    "implicit-narrowing": "conversion 3205",
    "changed-constant": "conversion literal-conversion constant-conversion literal-range bitfield-constant-conversion",
    "lost-coherence": "conversion",
    "operator-precedence": "parentheses shift-op-parentheses all",
    "mixed-operators": "parentheses logical-op-parentheses bitwise-op-parentheses all",
    "dangling-else": "parentheses dangling-else all",
    "assignment-in-condition": "parentheses all",
    "missing-case": "switch all",
    "unsequenced": "unsequenced",
    "comma-operator": "comma-in-init 3081",
    "dropped-result": "unused-value unused-comparison unused most all",
    "unused-variable": "unused-variable unused most all",
    "empty-body": "empty-body",
    "self-assignment": "self-assign most all",
    "identical-operands": "tautological-compare",
    "uninitialized-variable": "uninitialized most all 4000",
    "maybe-uninitialized": "uninitialized sometimes-uninitialized conditional-uninitialized most all 4000",
    "unset-out-parameter": "parameter-usage 3578",
    "unwritten-output": "3578",
    "divergent-derivative": "3595 4121",
    "divergent-sample": "3570 3595 4121",
    "endless-loop": "3551",
    "constant-nan": "3571",
    "division-by-zero": "division-by-zero 4008",
    "redeclared-loop-variable": "for-redefinition 3078",
    "ignored-initializer": "3207",
    "ignored-attribute": "attributes ignored-attributes unknown-attributes attribute-statement attribute-type 3554",
    "ignored-qualifier": "duplicate-decl-specifier specifier-override packoffset-override",
    "ignored-pragma": "pragmas unknown-pragmas most all 3568",
    "legacy-semantic": "dx9-deprecation",
    "effect-syntax": "effects-syntax",
    "macro-redefined": "macro-redefined 1519",
    "warning-directive": "#warnings",
    "extra-tokens": "extra-tokens",
}
# We report these where DXC may not, or under another of its groups. As errors they could be false ones.
_NEVER_ERRORS = frozenset(
    (
        "maybe-uninitialized",
        "unused-variable",
        "self-assignment",
        "identical-operands",
        "division-by-zero",
        "ignored-qualifier",
    )
)
_STACK = {"push": Action.PUSH, "pop": Action.POP}
_BY_GROUP = {"ignored": Action.IGNORE, "warning": Action.WARN, "error": Action.ERROR, "fatal": Action.ERROR}
# DXC passes over `#pragma warning`, so its `error` makes none.
_BY_NUMBER = {"disable": Action.IGNORE, "default": Action.WARN, "once": Action.WARN, "error": Action.WARN}
_OPTION = re.compile(r'"-[WR]([^"]*)"')
_DEPTH = Key[int]("diagnostic pushes")


def run(arguments: list[Token], preprocessor: Preprocessor) -> None:
    texts, environment = [token.text for token in arguments], preprocessor.environment
    found = switches(arguments)
    if named := frozenset(code for each in found for code in each.codes):
        environment.set_state(SWITCHED_CODES, named.union(environment.state(SWITCHED_CODES) or ()))
    if texts[:2] != ["dxc", "diagnostic"]:
        return
    if not found:
        message = "expected 'push' or 'pop'; or 'ignored', 'warning' or 'error' with a name such as \"-Wconversion\""
        preprocessor.report(hlsl_codes.IGNORED_PRAGMA, arguments[-1], message)
    elif texts[2] in _STACK:
        depth = (environment.state(_DEPTH) or 0) + (1 if texts[2] == "push" else -1)
        environment.set_state(_DEPTH, max(depth, 0))
        if depth < 0:
            preprocessor.report(hlsl_codes.IGNORED_PRAGMA, arguments[2], "this 'pop' has no 'push' before it")


def switches(arguments: list[Token]) -> list[WarningSwitch]:
    match [token.text for token in arguments]:
        case ["dxc", "diagnostic", word, *_] | ["warning", "(", word, *_] if word in _STACK:
            return [WarningSwitch(_STACK[word])]
        case ["dxc", "diagnostic", word, option] if word in _BY_GROUP and (group := _OPTION.fullmatch(option)):
            action, codes = _BY_GROUP[word], _codes([group[1]])
            return [WarningSwitch(action, codes - _NEVER_ERRORS if action is Action.ERROR else codes)]
        case ["warning", "(", *inside, ")"]:
            clauses = (clause.partition(":") for clause in " ".join(inside).split(";"))
            return [
                WarningSwitch(_BY_NUMBER[word.strip()], _codes(numbers.split()))
                for word, _, numbers in clauses
                if word.strip() in _BY_NUMBER
            ]
    return []


def _codes(names: list[str]) -> frozenset[str]:
    wanted = set(names)
    return frozenset(code for code, own in NAMES.items() if not wanted.isdisjoint(own.split()))

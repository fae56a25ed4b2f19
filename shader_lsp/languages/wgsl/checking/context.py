"""The state of the checker within one WGSL item, and how names are found and declared."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import chain
from typing import Never

from shader_lsp.languages.wgsl import codes as wgsl_codes
from shader_lsp.languages.wgsl.checking.summary import Summary
from shader_lsp.languages.wgsl.syntax.item_dependencies import ItemDependencies
from shader_lsp.languages.wgsl.tables.compilers import NAGA, compiler_for
from shader_lsp.languages.wgsl.tables.words import words_of
from shader_lsp.languages.wgsl.types.arithmetic import ROUNDING, STRICT
from shader_lsp.languages.wgsl.types.memory_views import MODULE_STORAGES
from shader_lsp.languages.wgsl.types.printer import PRINTER
from shader_lsp.semantics.checker import CheckedItem, Checker, Shared, declared_here
from shader_lsp.semantics.flow.exits import Exits
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Alias, Reference, Role, Variable
from shader_lsp.semantics.model.types import ERROR, Struct, Type
from shader_lsp.source import codes
from shader_lsp.source.environment import Environment, Key
from shader_lsp.source.phrases import closest, listed, with_article
from shader_lsp.source.problems import PREAMBLE, Code, Fix, Note, Severity
from shader_lsp.source.spans import Extent
from shader_lsp.syntax.nodes import NAME, Node
from shader_lsp.syntax.segments import Item

GLOBALS = Key[frozenset[str]]("globals")  # all names that the file declares
TOOL_ATTRIBUTES = Key[frozenset[str]]("tool attributes")  # that no compiler gets to see
SKIPPED_NAMES = Key[frozenset[str]]("skipped names")  # globals whose declarations error recovery may have skipped
ENABLED = Key[bool]("enable")  # of an extension
HAS_UNKNOWN_EXTENSION = Key[bool]("unknown extension")  # one of wgpu's experiments
SEVERITY = Key[str]("diagnostic")  # of a diagnostic rule

_FORBIDDEN = frozenset((*words_of("reserved"), *words_of("keyword")))
_CHOICES_SHOWN = 8
_EXTENSIBLE = (
    *(codes.UNDECLARED_NAME, codes.UNKNOWN_TYPE, codes.INVALID_ENTRY_POINT, wgsl_codes.UNKNOWN_WORD),
    *(wgsl_codes.INVALID_ATTRIBUTE, wgsl_codes.INVALID_INTERFACE),
)
_OF_VALUES = (wgsl_codes.INVALID_CONSTANT.name, wgsl_codes.INVALID_ARGUMENT.name)
_NEEDED_BY_NAGA = ("f16", "clip_distances", "dual_source_blending")  # older versions have the others without `enable`


@dataclass(slots=True)
class Enclosure:
    """A construct that `break` or `continue` may refer to."""

    kind: str  # "loop", "switch" or "continuing"
    first_continue: Node | None = None


def without_parentheses(node: Node) -> Node:
    while node.kind == "parenthesized":
        node = node.expression
    return node


class Context(Checker[ItemDependencies, list[Summary], Never]):
    printer = PRINTER

    def __init__(
        self,
        item: Item[ItemDependencies],
        environment: Environment[Shared],
        check_value: Callable[[Context, Node], tree.Expression],
    ) -> None:
        super().__init__(item, environment)
        # For type specifiers: expressions hold types, and a type can hold an expression, as in `array<f32, N + 1>`.
        self.check_value = check_value
        self.compiler = compiler_for(self.options)
        self.is_naga = self.compiler is NAGA
        self.arithmetic = ROUNDING if self.is_naga else STRICT
        self.atomics: dict[tree.Expression, Type] = {}  # the references that naga takes for numbers, with their types
        self.summary = Summary(item.anchor)
        self.functions: list[Summary] = []  # error recovery can leave several in one item
        self.result.summary = self.functions
        self.enclosures: list[Enclosure] = []
        self.filters: list[dict[str, str]] = []  # severities by rule, of the `@diagnostic`s around this point
        # The specification's behavior analysis. A missing `default` is an error of its own.
        self.exits = Exits(folds_conditions=False, is_exhaustive=lambda switch: bool(switch.cases))
        self.severities: dict[tree.Call, str] = {}  # of the built-in calls that need uniformity
        # True to the right of a constant `false &&` or `true ||`, where types are checked but nothing is evaluated.
        self.is_unevaluated = False
        self.has_skipped_code = False  # whether that has made a constant of an expression with run-time parts
        # After these errors, what seems to be missing may be just what the user meant.
        self.has_unknown_attribute = False
        self.has_stray_jump = False
        self._reported: set[str] = set()
        self.is_measured = False  # inside an expression whose depth has been checked

    def finish(self) -> CheckedItem[list[Summary]]:
        if self.problems and self.is_naga and self.environment.state(HAS_UNKNOWN_EXTENSION):
            self.problems = [each for each in self.problems if each.code not in _EXTENSIBLE]
        return super().finish()

    def tally(self) -> object:
        summary = self.summary
        if self.has_skipped_code or summary.view_sizes:  # a second cause would not show
            return object()
        return len(self.result.calls), len(summary.stage_limits), len(summary.pointers), len(self.severities)

    def repeat_uses(self, references: list[Reference]) -> None:
        used = self.summary.variables
        for each in references:
            variable = each.symbol
            if variable not in used and type(variable) is Variable and variable.qualifiers.storage in MODULE_STORAGES:
                used[variable] = self.span(each)

    def report_value(self, where: Extent, message: str, code: Code = wgsl_codes.INVALID_CONSTANT) -> None:
        """Reports an error that only evaluating the expression would meet."""
        if not self.is_unevaluated:
            self.report(code, where, message)

    def report_strictly(self, code: Code, where: Extent, message: str, *notes: Note) -> None:
        """Reports an error by the specification that naga lets pass, so that there it is only a warning."""
        if self.is_naga:
            code, message = (
                replace(code, severity=Severity.WARNING),
                f"{message}; naga may allow this, but Tint does not",
            )
        if not self.is_unevaluated or code.name not in _OF_VALUES:
            self.report(code, where, message, *notes)

    def report_evaluation(self, where: Extent, message: str) -> None:
        self.report_value(where, message)

    def is_enabled(self, extension: str) -> bool:
        return bool(self.environment.state(ENABLED.of(extension)))

    def require(self, extension: str, where: Extent, what: str) -> None:
        if self.is_naga and extension not in _NEEDED_BY_NAGA:
            return
        if extension and not self.is_enabled(extension) and self.is_first(f"enable {extension}"):
            fix = Fix(f"Enable {extension}", PREAMBLE, "", f"enable {extension};\n")
            self.report(wgsl_codes.MISSING_ENABLE, where, f"{what} needs 'enable {extension};'", fix=fix)

    def severity_of(self, rule: str, default: str = "error") -> str:
        nearest = next((each[rule] for each in reversed(self.filters) if rule in each), None)
        return nearest or self.environment.state(SEVERITY.of(rule)) or default

    def is_first(self, key: str) -> bool:
        """For errors that are worth one report in an item."""
        self.depend_on_order()
        is_first = key not in self._reported
        self._reported.add(key)
        return is_first

    # Names

    def global_name(self, name: str) -> str:
        """Of what this item declares, in the table of globals."""
        return name

    def lookup_innermost(self, name: str) -> Shared | None:
        meaning = super().lookup_innermost(name)
        return None if meaning is ERROR else meaning  # ERROR holds the place of a name that a cycle uses early

    def define(self, name: Node, symbol: Variable | Struct | Alias) -> None:
        self.check_new_name(name)
        self.add_reference(name, symbol, Role.DEFINITION)
        self.declare(name, symbol)

    def check_new_name(self, name: Node) -> None:
        text = name.text
        if text in _FORBIDDEN:
            kind = "reserved word" if text in words_of("reserved") else "keyword"
            self.report(codes.RESERVED_NAME, name, f"'{text}' is a {kind}, and cannot be a name")
        elif text == "_" or text.startswith("__"):
            self.report(codes.RESERVED_NAME, name, "a name cannot be '_' or start with '__'")
        elif text and not text.isidentifier():
            culprit = next((each for each in text if not f"a{each}".isidentifier()), text[0])
            self.report(codes.INVALID_CHARACTER, name, f"a name cannot hold the character U+{ord(culprit):04X} there")

    def _names(self, key: Key[frozenset[str]]) -> frozenset[str]:
        return self.environment.state(key) or frozenset()

    def may_be_skipped(self, name: str) -> bool:
        return not name or self.is_skipped_here(name) or name in self._names(SKIPPED_NAMES)

    def report_undeclared(self, name: Node, code: Code, message: str, built_in: Iterable[str] = ()) -> None:
        is_given_up = name.text in self._names(GLOBALS)  # checking its declaration failed, which was reported
        if not (is_given_up or self.may_be_skipped(name.text)) and self.is_first(name.text):
            self.report_unknown(code, name, message, chain(*self.scopes, self._names(GLOBALS), built_in))

    def report_misused(self, code: Code, name: Node, meaning: Shared | None, wanted: str) -> None:
        """Reports a name that stands for something other than what is wanted."""
        if meaning is not ERROR:
            kind = "variable" if isinstance(meaning, Variable) else "function" if isinstance(meaning, tuple) else "type"
            if isinstance(meaning, Variable | Struct | Alias):
                self.add_reference(name, meaning)
            notes = declared_here(meaning) if not isinstance(meaning, tuple) or not meaning[0].operation else []
            self.report(code, name, f"'{name.text}' is a {kind}, not {wanted}", *notes)

    def word(self, node: Node, part: str, choices: Iterable[str] | None = None) -> str | None:
        """The node's text, if it is one of the words that play this part. Otherwise reports it."""
        known = list(words_of(part, self.is_naga) if choices is None else choices)
        if node.kind == NAME and node.text in known:
            return node.text
        if node.kind != NAME:
            self.report(wgsl_codes.UNKNOWN_WORD, node, f"expected {with_article(part)}")
            return None
        message = f"'{node.text}' is not {with_article(part)}"
        if len(known) <= _CHOICES_SHOWN and not closest(node.text, known):
            message += f"; use {listed(known)}"
        self.report_unknown(wgsl_codes.UNKNOWN_WORD, node, message, known)
        return None

    def enumerant(self, node: Node, part: str) -> str | None:
        """Like `word`, for the words in template lists, which a declaration may shadow."""
        node = without_parentheses(node)
        if node.kind == NAME and (meaning := self.lookup(node.text)) is not None:
            self.report_misused(wgsl_codes.UNKNOWN_WORD, node, meaning, with_article(part))
            return None
        return self.word(node, part)

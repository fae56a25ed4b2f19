"""The checker's state within one GLSL item: version checks, name lookup and layout defaults."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import Never, TypeVar, cast

from shader_lsp.languages.glsl.checking.summary import Summary
from shader_lsp.languages.glsl.tables import builtins
from shader_lsp.languages.glsl.tables.unavailable_messages import Refusal, extension_fix, refusal
from shader_lsp.languages.glsl.tables.words import constructs, keywords, keywords_of
from shader_lsp.languages.glsl.types.printer import PRINTER
from shader_lsp.languages.glsl.version import Gate, LanguageVersion
from shader_lsp.semantics.checker import Checker, Shared
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.options import Stage, Target
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Alias, Function
from shader_lsp.semantics.model.types import ERROR, HALF, INT8, INT16, UINT8, UINT16, Member, Scalar, Type
from shader_lsp.source import codes
from shader_lsp.source.environment import Environment, Key
from shader_lsp.source.problems import Code
from shader_lsp.source.spans import Extent
from shader_lsp.syntax.nodes import Node
from shader_lsp.syntax.segments import Item

Layout = Mapping[str, int | None]

_T = TypeVar("_T")

MODES = Key[Layout]("modes")  # the layouts that describe the whole shader; `.of("in")` has one direction's
_TYPES = Type, Alias
_DEFAULTS = Key[Layout]("defaults")
_FUNCTIONS = Key[tuple[Function, ...]]("function")


class Context(Checker[LanguageVersion, Summary, Never]):
    printer = PRINTER

    def __init__(self, item: Item[LanguageVersion], environment: Environment[Shared]) -> None:
        super().__init__(item, environment)
        self.version = item.state
        self.stage = self.options.stage
        self.target = self.options.target
        self.is_es = self.version.is_es
        self.is_vulkan = self.target is Target.VULKAN
        self.keywords = keywords_of(self.version)
        self.builtin_type, self.builtin_functions, self.builtin_variable = builtins.finders(
            self.version, self.stage, self.target
        )
        self.storage_only = _storage_only(self.version, self.stage, self.target)
        self.loops = 0
        self.switches = 0
        self.branches = 0  # the `if`s and `?:`s around
        self.has_returned = False
        self.reported_names: set[str] = set()  # the undeclared ones, each reported once in a function
        self.noted: Summary | None = None  # most items have nothing for the summary
        # Uses of `writeonly` members that have not turned out to be writes so far.
        self.unwritten: dict[tree.Field, Member] = {}
        self.once_only_calls: list[str] = []

    @property
    def summary(self) -> Summary:
        self.depend_on_order()
        self.noted = self.noted or Summary()
        return self.noted

    def tally(self) -> object:
        return len(self.unwritten)

    def allows(self, construct: str) -> bool:
        """`construct` is a key of tables/constructs.txt."""
        return _allows(construct, self.version, self.stage, self.target)

    def require(self, where: Extent, construct: str, word: str = "") -> bool:
        if self.allows(construct):
            return True
        description, gates = constructs()[construct]
        return self.require_gates(where, description.format(word), gates)

    def require_gates(self, where: Extent, subject: str, gates: Sequence[Gate]) -> bool:
        if _admits(gates, self.version, self.stage, self.target):
            return True
        self.refuse(where, refusal(subject, gates, self.version, self.stage, self.target))
        return False

    def require_keyword(self, where: Extent, word: str) -> bool:
        return self.require_gates(where, f"'{word}'", [keywords()[word].gate])

    def refuse(self, where: Extent, reason: Refusal) -> None:
        code = codes.WRONG_STAGE if reason.is_about_stage else codes.UNAVAILABLE_FEATURE
        self.report(code, where, reason.message, fix=extension_fix(reason.extension))

    def has_extension(self, name: str) -> bool:
        return f"GL_{name}" in self.version.extensions

    @property
    def is_whole_shader(self) -> bool:
        """Otherwise it may be a header, or get more text from its host, so what it lacks is no error."""
        return self.version.is_declared and self.stage is not None

    @property
    def is_in_main(self) -> bool:
        return self.function is not None and self.function.name == (self.options.entry or "main")

    def function_key(self, name: str) -> str:
        """GLSL 110 keeps the names of functions apart from the others."""
        return _FUNCTIONS.of(name).name if self.version.number == 110 else name

    def scoped_state(self, key: Key[_T]) -> _T | None:
        """State that follows the scope rules of names, such as a default precision."""
        return self.lookup(key.name)  # type: ignore[return-value]

    def set_scoped_state(self, key: Key[_T], value: _T) -> None:
        self.bind(key.name, cast("Shared", value))

    def layout_state(self, key: Key[Layout]) -> Layout:
        """What declarations such as `layout(...) in;` have set so far."""
        return self.environment.state(key) or {}

    def add_mode(self, key: str, value: int | None = None) -> None:
        self.environment.set_state(MODES, {**self.layout_state(MODES), key: value})

    def find_type(self, name: Node, meaning: Shared | None) -> Type | None:
        """The type that the name stands for, if it is one. `meaning` is what `lookup` gave."""
        if meaning is None:
            if built_in := self.builtin_type(name.text):
                self.add_reference(name, built_in)
            return built_in
        if not isinstance(meaning, _TYPES):
            return None
        if meaning is not ERROR:
            self.add_reference(name, meaning)
        return meaning.type if isinstance(meaning, Alias) else meaning

    def report_undeclared(self, name: Node, code: Code, message: str) -> None:
        if self.may_be_skipped(name.text):
            return
        if reason := builtins.why_unavailable(name.text, self.version, self.stage, self.target):
            self.refuse(name, reason)
            return
        if name.text in self.reported_names:
            return
        if self.scopes:
            self.reported_names.add(name.text)
        built_in = builtins.visible_names(self.version, self.stage, self.target)
        self.report_unknown(code, name, message, chain(self.visible_names(name.text), built_in, keywords()))


def _admits(gates: Sequence[Gate], version: LanguageVersion, stage: Stage | None, target: Target | None) -> bool:
    """With no `#version`, the host may add extensions too."""
    for gate in gates:
        is_here = gate.admits_stage(stage) and gate.admits_target(target)
        if is_here and (not version.is_declared or gate.admits_version(version)):
            return True
    return False


@lru_cache(maxsize=1024)
def _allows(construct: str, version: LanguageVersion, stage: Stage | None, target: Target | None) -> bool:
    return _admits(constructs()[construct].gates, version, stage, target)


@lru_cache(maxsize=64)
def _storage_only(version: LanguageVersion, stage: Stage | None, target: Target | None) -> Mapping[Scalar, str]:
    """The small scalars that allow no arithmetic here, each with the construct that would."""
    small = (INT8, UINT8, INT16, UINT16, HALF)
    needs = {each: f"compute-{'float' if each.is_float else 'int'}{each.bits}" for each in small}
    return {each: construct for each, construct in needs.items() if not _allows(construct, version, stage, target)}


@cache
def defaults_key(storage: Storage) -> Key[Layout]:
    """Holds what declarations such as `layout(std140) uniform;` have set."""
    return _DEFAULTS.of(storage.value)

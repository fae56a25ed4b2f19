"""The state of checking one item of a Godot shader."""

from dataclasses import dataclass, field

from shader_lsp.languages.godot.syntax.frontend import Place
from shader_lsp.languages.godot.tables import builtins
from shader_lsp.languages.godot.tables.words import PROCESSORS
from shader_lsp.languages.godot.types.printer import PRINTER
from shader_lsp.semantics.checker import Checker, Shared
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.source.environment import Environment
from shader_lsp.syntax.segments import Item

IS_LONE_INCLUDE = "is_lone_include"  # a switch of the options: the file is an include, read with no includer


@dataclass(slots=True)
class Summary:
    """What the rules across items need."""

    integer_varyings: list[Variable] = field(default_factory=list)  # those that are not `flat`


class Context(Checker[Place, Summary, Shared]):
    printer = PRINTER

    def __init__(self, item: Item[Place], environment: Environment[Shared]) -> None:
        super().__init__(item, environment)
        self.shader_type = item.state.shader_type
        self.loops = self.switches = 0  # how many lie around the statement
        self.has_returned = False
        self.reported_names: set[str] = set()

    @property
    def function_name(self) -> str:
        return self.function.name if self.function else ""

    @property
    def is_lone_include(self) -> bool:
        return bool(self.options.switch(IS_LONE_INCLUDE))

    def is_processor(self, name: str) -> bool:
        return name in PROCESSORS.get(self.shader_type, ())

    def builtin_variable(self, name: str) -> Variable | None:
        return builtins.variables_in(self.shader_type, self.function_name).get(name)

"""What each compiler predeclares. Tint keeps to the specification; naga, which wgpu and Bevy use, has more."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from shader_lsp.languages.wgsl.tables.builtins import FUNCTIONS, NAGA_FUNCTIONS
from shader_lsp.languages.wgsl.types.naga import NAGA_CONSTANTS, NAGA_GENERATORS, NAGA_TYPES
from shader_lsp.languages.wgsl.types.names import GENERATORS, TYPES
from shader_lsp.semantics.builtin_table import BuiltinTable
from shader_lsp.semantics.model.options import Options
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.types import Type


@dataclass(frozen=True, eq=False)
class Compiler:
    types: Mapping[str, Type]
    generators: frozenset[str]
    functions: BuiltinTable
    constants: Mapping[str, Variable] = field(default_factory=dict)

    def declares(self, name: str) -> bool:
        return name in self.types or name in self.generators or name in self.functions.names or name in self.constants


TINT = Compiler(TYPES, GENERATORS, FUNCTIONS)
NAGA = Compiler({**TYPES, **NAGA_TYPES}, GENERATORS.union(NAGA_GENERATORS), NAGA_FUNCTIONS, NAGA_CONSTANTS)


def compiler_for(options: Options) -> Compiler:
    return NAGA if options.switches and options.switch("wgsl_compiler") == "naga" else TINT

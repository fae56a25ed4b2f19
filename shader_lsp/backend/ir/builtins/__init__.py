"""Built-in functions, by their `operation`. The IR has GLSL's names for SPIR-V's own, and spells out the rest."""

from importlib import import_module
from pkgutil import iter_modules

from shader_lsp.backend.ir.builtins.registry import HANDLERS, Use
from shader_lsp.backend.ir.lowering.frame import Frame
from shader_lsp.backend.ir.lowering.places import NOTHING, Held, Place
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.types import VOID

for _module in iter_modules(__path__):  # each registers its handlers
    import_module(f"{__name__}.{_module.name}")


def lower(frame: Frame, node: tree.Call) -> Place:
    use = Use(frame, node)
    if use.operation not in HANDLERS:
        raise use.unsupported()
    result = HANDLERS[use.operation](use)
    if isinstance(result, Place):
        return result
    return Held.of(use.b.convert(result, use.type)) if result and use.type is not VOID else NOTHING

"""Lowers calls of built-in functions. One that SPIR-V has keeps its GLSL name in the IR; the rest are expanded."""

from shader_lsp.backend.ir.builtins import (  # noqa: F401 - each registers its handlers
    arithmetic,
    arrays,
    bits,
    buffer_methods,
    cooperative,
    image_methods,
    images,
    ray_tracing,
    separate_images,
    stages,
    subgroups,
    synchronization,
)
from shader_lsp.backend.ir.builtins.registry import HANDLERS, BuiltinCall
from shader_lsp.backend.ir.lowering.frame import Frame
from shader_lsp.backend.ir.lowering.places import NOTHING, Held, Place
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.types import VOID


def lower(frame: Frame, node: tree.Call) -> Place:
    call = BuiltinCall(frame, node)
    if call.operation not in HANDLERS:
        raise call.unsupported()
    result = HANDLERS[call.operation](call)
    if isinstance(result, Place):
        return result
    return Held.of(call.b.convert(result, call.type)) if result and call.type is not VOID else NOTHING

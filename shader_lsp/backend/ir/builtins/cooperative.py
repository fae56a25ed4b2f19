"""Cooperative matrices: load, store and multiply-add."""

from shader_lsp.backend.ir.builder import known_integer
from shader_lsp.backend.ir.builtins.registry import BuiltinCall, lowers
from shader_lsp.backend.ir.model import Value
from shader_lsp.backend.ir.shapes import scalar_of
from shader_lsp.semantics.model.types import Kind


def _place_in_buffer(call: BuiltinCall) -> tuple[Value, ...]:
    return call.memory(1).part(call.b, call["element"]).pointer(call.b), call["matrixLayout"], call["stride"]


@lowers("coopMatLoad")
def _load(call: BuiltinCall) -> None:
    call.write("m", call.b.emit("cooperative_load", call.named["m"].type, *_place_in_buffer(call)))


@lowers("coopMatStore")
def _store(call: BuiltinCall) -> None:
    pointer, *arrangement = _place_in_buffer(call)
    call.b.do("cooperative_store", pointer, call["m"], *arrangement)


@lowers("coopMatMulAdd")
def _multiply_add(call: BuiltinCall) -> Value:
    a, b, c, *given = call.values
    is_signed = [scalar_of(each.type).kind is Kind.INT for each in (a, b, c, c)]
    mask = sum(bit << position for position, bit in enumerate(is_signed)) | sum(
        known_integer(each) or 0 for each in given
    )
    return call.b.emit("cooperative_product", call.type, a, b, c, detail=(mask,))

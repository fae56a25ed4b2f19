"""Matrices that the invocations of a scope hold together."""

from shader_lsp.backend.ir.builder import known_integer
from shader_lsp.backend.ir.builtins.registry import Use, lowers
from shader_lsp.backend.ir.model import Value
from shader_lsp.backend.ir.shapes import scalar_of
from shader_lsp.semantics.model.types import Kind


def _place_in_buffer(use: Use) -> tuple[Value, ...]:
    return use.memory(1).part(use.b, use["element"]).pointer(use.b), use["matrixLayout"], use["stride"]


@lowers("coopMatLoad")
def _load(use: Use) -> None:
    use.write("m", use.b.emit("cooperative_load", use.named["m"].type, *_place_in_buffer(use)))


@lowers("coopMatStore")
def _store(use: Use) -> None:
    pointer, *arrangement = _place_in_buffer(use)
    use.b.do("cooperative_store", pointer, use["m"], *arrangement)


@lowers("coopMatMulAdd")
def _multiply_add(use: Use) -> Value:
    a, b, c, *given = use.values
    is_signed = [scalar_of(each.type).kind is Kind.INT for each in (a, b, c, c)]
    mask = sum(bit << position for position, bit in enumerate(is_signed)) | sum(
        known_integer(each) or 0 for each in given
    )
    return use.b.emit("cooperative_product", use.type, a, b, c, detail=(mask,))

"""The built-in types, their names, and where each name is a type."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path

from shader_lsp.languages.glsl.version import Gate
from shader_lsp.semantics.builtin_table import parse_tags, table_lines
from shader_lsp.semantics.model import types
from shader_lsp.semantics.model.types import (
    Dimension,
    Image,
    ImageUse,
    Opaque,
    Sampler,
    Scalar,
    Type,
    Vector,
    matrix,
    vector,
)
from shader_lsp.source.immutable import immutable

# Each scalar's name, and the prefix of its vectors and matrices. The first spelling of a type is the one we show.
_SCALARS = [
    ("float", "", types.FLOAT),
    ("int", "i", types.INT),
    ("uint", "u", types.UINT),
    ("bool", "b", types.BOOL),
    ("double", "d", types.DOUBLE),
    ("float16_t", "f16", types.HALF),
    ("float32_t", "f32", types.FLOAT),
    ("float64_t", "f64", types.DOUBLE),
    *((f"int{bits}_t", f"i{bits}", types.scalar(types.Kind.INT, bits)) for bits in (8, 16, 32, 64)),
    *((f"uint{bits}_t", f"u{bits}", types.scalar(types.Kind.UINT, bits)) for bits in (8, 16, 32, 64)),
    ("bfloat16_t", "bf16", types.scalar(types.Kind.FLOAT, 16, "brain")),
    ("floate5m2_t", "fe5m2", types.scalar(types.Kind.FLOAT, 8, "e5m2")),
    ("floate4m3_t", "fe4m3", types.scalar(types.Kind.FLOAT, 8, "e4m3")),
]
_TEXELS = {"": types.FLOAT, "i": types.INT, "u": types.UINT, "f16": types.HALF, "i64": types.INT64, "u64": types.UINT64}
_IMAGE_WORDS = {"sampler": ImageUse.COMBINED, "texture": ImageUse.SAMPLED, "image": ImageUse.STORAGE}
_SHAPES = "1D 2D 3D Cube 2DRect Buffer 1DArray 2DArray CubeArray 2DMS 2DMSArray"
_SHADOW_SHAPES = "1D 2D Cube 2DRect 1DArray 2DArray CubeArray"

ACCELERATION_STRUCTURE = Opaque("accelerationStructure")
RAY_QUERY = Opaque("rayQuery")
ATOMIC_COUNTER = Opaque("atomic_uint")
CALLBACK = Opaque("function")  # a function's name as the argument of a built-in
ANY = Opaque("any")  # in a table, a parameter that takes its argument's type
MATRIX_TYPES = ("coopmat", "fcoopmatNV", "icoopmatNV", "ucoopmatNV")
# The types that are written with parameters. `TYPES` has each with none, which in a table stands for any of them.
PARAMETERIZED = frozenset((*MATRIX_TYPES, "vector", "coopvecNV", "tensorARM", "tensorLayoutNV", "tensorViewNV"))
# The `Opaque` types that are values, and so can be assigned and returned.
VALUE_TYPES = (*MATRIX_TYPES, "tensorLayoutNV", "tensorViewNV")


@immutable()
class SpecializedType(Opaque):
    """One with sizes that the host can override. Two constants make two types, though their defaults are equal."""

    constants: tuple[object, ...] = ()


class LongVector(Vector):
    """`vector<T, N>` for an N that no `vecN` has, or `coopvecNV<T, N>`. A specialized N is here at its default."""

    __slots__ = ("family", "is_specialized")

    def __init__(self, scalar: Scalar, components: int, family: str, is_specialized: bool) -> None:
        super().__init__(scalar, components)
        self.family, self.is_specialized = family, is_specialized

    def with_scalar(self, scalar: Scalar) -> Vector:
        return long_vector(scalar, self.components, self.family, self.is_specialized)


long_vector = cache(LongVector)


def _numeric_types() -> Iterator[tuple[str, Type]]:
    for name, prefix, scalar in _SCALARS:
        yield name, scalar
        for size in (2, 3, 4):
            yield f"{prefix}vec{size}", vector(scalar, size)
        if scalar.is_float and not scalar.flavor:
            yield from ((f"{prefix}mat{size}", matrix(scalar, size, size)) for size in (2, 3, 4))
            for columns, rows in product((2, 3, 4), repeat=2):
                yield f"{prefix}mat{columns}x{rows}", matrix(scalar, columns, rows)


def _image_types() -> Iterator[tuple[str, Type]]:
    for (prefix, texel), (word, use), shape in product(_TEXELS.items(), _IMAGE_WORDS.items(), _SHAPES.split()):
        if texel.bits == 64 and use is not ImageUse.STORAGE:
            continue
        dimension = Dimension(shape.removesuffix("Array").removesuffix("MS"))
        yield f"{prefix}{word}{shape}", Image(use, texel, dimension, "Array" in shape, "MS" in shape)
        if use is ImageUse.COMBINED and texel.is_float and shape in _SHADOW_SHAPES.split():
            yield f"{prefix}{word}{shape}Shadow", Image(use, texel, dimension, "Array" in shape, is_depth=True)
    for prefix, suffix in product(("", "i", "u", "f16"), ("", "MS")):
        image = Image(ImageUse.STORAGE, _TEXELS[prefix], Dimension.SUBPASS, is_multisampled=bool(suffix))
        yield f"{prefix}subpassInput{suffix}", image
    yield "samplerExternalOES", Image(ImageUse.COMBINED, types.FLOAT, Dimension.EXTERNAL)


TYPES: dict[str, Type] = {
    "void": types.VOID,
    **dict(_numeric_types()),
    **dict(_image_types()),
    "sampler": Sampler(),
    "samplerShadow": Sampler(compares=True),
    "atomic_uint": ATOMIC_COUNTER,
    "accelerationStructureEXT": ACCELERATION_STRUCTURE,
    "accelerationStructureNV": ACCELERATION_STRUCTURE,
    "rayQueryEXT": RAY_QUERY,
    "hitObjectNV": Opaque("hitObjectNV"),
    "hitObjectEXT": Opaque("hitObjectEXT"),
    **{name: Opaque(name) for name in ("attachmentEXT", "iattachmentEXT", "uattachmentEXT", *sorted(PARAMETERIZED))},
}
NAME_OF: dict[Type, str] = {type_: name for name, type_ in reversed(TYPES.items())}


@cache
def _gate_rows() -> list[tuple[str, str, str]]:
    """A pattern, a space and tags."""
    return [line.partition(" ") for line, _ in table_lines(Path(__file__).parents[1] / "tables" / "types.txt")]


_compiled = cache(re.compile)  # one by one, as the usual types need only the first few


@cache
def _gate(tags: str) -> Gate:
    return Gate.of(parse_tags(tags))


@cache
def gate_of_type(name: str) -> Gate:
    """`name` is one of TYPES."""
    return _gate(next(tags for pattern, _, tags in _gate_rows() if _compiled(pattern).fullmatch(name)))

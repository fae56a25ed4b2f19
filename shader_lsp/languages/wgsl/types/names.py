"""WGSL's predeclared types, and the kinds of type that only it has."""

from functools import cache

from shader_lsp.languages.wgsl.types.naga import WIDE_SCALARS
from shader_lsp.semantics.model.types import (
    ABSTRACT_FLOAT,
    ABSTRACT_INT,
    BOOL,
    FLOAT,
    HALF,
    INT,
    UINT,
    UINT64,
    Array,
    Atomic,
    Dimension,
    Image,
    ImageUse,
    Member,
    Numeric,
    Opaque,
    Sampler,
    Scalar,
    Struct,
    Type,
    Vector,
    matrix,
    vector,
)
from shader_lsp.source.immutable import immutable

SCALARS = {"bool": BOOL, "i32": INT, "u32": UINT, "f32": FLOAT, "f16": HALF}
ABSTRACT = {"AbstractInt": ABSTRACT_INT, "AbstractFloat": ABSTRACT_FLOAT}
SUFFIXES = {INT: "i", UINT: "u", FLOAT: "f", HALF: "h"}
VECTORS = {f"vec{count}": count for count in (2, 3, 4)}
MATRICES = {f"mat{columns}x{rows}": (columns, rows) for columns in (2, 3, 4) for rows in (2, 3, 4)}
BUFFER = Opaque("buffer")  # with a size, that is its one argument

_SHAPES = {
    "1d": (Dimension.D1, False),
    "2d": (Dimension.D2, False),
    "2d_array": (Dimension.D2, True),
    "3d": (Dimension.D3, False),
    "cube": (Dimension.CUBE, False),
    "cube_array": (Dimension.CUBE, True),
}
# The textures that take a template list, as they are before it is applied.
TEXTURES = {
    **{f"texture_{name}": Image(ImageUse.SAMPLED, FLOAT, *shape) for name, shape in _SHAPES.items()},
    **{f"texture_storage_{name}": Image(ImageUse.STORAGE, FLOAT, *_SHAPES[name]) for name in list(_SHAPES)[:4]},
    "texture_multisampled_2d": Image(ImageUse.SAMPLED, FLOAT, Dimension.D2, is_multisampled=True),
}
TYPES: dict[str, Type] = {
    **SCALARS,
    **{name + suffix: vector(each, count) for name, count in VECTORS.items() for each, suffix in SUFFIXES.items()},
    **{name + SUFFIXES[each]: matrix(each, *shape) for name, shape in MATRICES.items() for each in (FLOAT, HALF)},
    **{
        f"texture_depth_{name}": Image(ImageUse.SAMPLED, FLOAT, *_SHAPES[name], is_depth=True)
        for name in ("2d", "2d_array", "cube", "cube_array")
    },
    "texture_depth_multisampled_2d": Image(ImageUse.SAMPLED, FLOAT, Dimension.D2, is_multisampled=True, is_depth=True),
    "texture_external": Image(ImageUse.SAMPLED, FLOAT, Dimension.EXTERNAL),
    "sampler": Sampler(),
    "sampler_comparison": Sampler(compares=True),
    "buffer": BUFFER,
}
GENERATORS = frozenset((*VECTORS, *MATRICES, *TEXTURES, "array", "atomic", "ptr", "buffer"))


@immutable()
class OverrideArray(Array):
    """An array that an override sizes. Two are one type only if the same lone override sizes both."""

    sized_by: object = None  # that override, or else the expression


@immutable()
class _PairAtomic(Atomic):
    """Not the type that naga calls `atomic<u64>`."""


WIDE_ATOMIC = _PairAtomic(UINT64)  # atomic<vec2u>


@immutable(eq=False)
class ResultStruct(Struct):
    """What `frexp`, `modf` or `atomicCompareExchangeWeak` gives."""

    function: str = ""


@cache
def result_struct(function: str, of: Numeric) -> ResultStruct:
    scalar = of.scalar
    width = f"vec{of.components}_" if isinstance(of, Vector) else ""
    names = (name for name, each in (SCALARS | WIDE_SCALARS).items() if each is scalar)
    name = f"__{function}_result_{width}{next(names, 'abstract')}"
    members: dict[str, Type] = {"old_value": of, "exchanged": BOOL}
    if function == "modf":
        members = {"fract": of, "whole": of}
    elif function == "frexp":
        members = {"fract": of, "exp": of.with_scalar(ABSTRACT_INT if scalar is ABSTRACT_FLOAT else INT)}
    parts = tuple(Member(member, type_, None, owner=name) for member, type_ in members.items())
    return ResultStruct(name, parts, None, function=function)


def texel_of(format_: str) -> Scalar:
    if format_ == "r64uint":
        return UINT64
    return UINT if format_.endswith("uint") else INT if format_.endswith("sint") else FLOAT

"""The built-in types, by name."""

from shader_lsp.semantics.model.types import (
    BOOL,
    FLOAT,
    INT,
    UINT,
    VOID,
    Dimension,
    Image,
    ImageUse,
    Type,
    matrix,
    vector,
)

SWIZZLE_SETS = ("xyzw", "rgba", "stpq")
_TEXELS = {"": FLOAT, "i": INT, "u": UINT}
_SHAPES = {"2D": (Dimension.D2, False), "2DArray": (Dimension.D2, True), "3D": (Dimension.D3, False)}

TYPES: dict[str, Type] = {
    "void": VOID,
    "bool": BOOL,
    "int": INT,
    "uint": UINT,
    "float": FLOAT,
    **{f"{prefix}vec{n}": vector(each, n) for prefix, each in {**_TEXELS, "b": BOOL}.items() for n in (2, 3, 4)},
    **{f"mat{n}": matrix(FLOAT, n, n) for n in (2, 3, 4)},
    **{
        f"{prefix}sampler{name}": Image(ImageUse.COMBINED, texel, *shape)
        for prefix, texel in _TEXELS.items()
        for name, shape in _SHAPES.items()
    },
    "samplerCube": Image(ImageUse.COMBINED, FLOAT, Dimension.CUBE),
    "samplerCubeArray": Image(ImageUse.COMBINED, FLOAT, Dimension.CUBE, is_arrayed=True),
    "samplerExternalOES": Image(ImageUse.COMBINED, FLOAT, Dimension.EXTERNAL),
}
NAME_OF = {type_: name for name, type_ in TYPES.items()}

"""The sizes of C++'s own types on 64-bit systems, and of those of the usual libraries."""

import re
from functools import lru_cache

from shader_lsp.ide.drift.cpp.model import Sized

FUNDAMENTAL_WORDS = frozenset(("bool", "char", "short", "int", "long", "signed", "unsigned", "float", "double"))
GLM_ALIGNMENT_MACROS = ("GLM_FORCE_DEFAULT_ALIGNED_GENTYPES", "GLM_FORCE_ALIGNED")

_SCALARS = {
    name: size
    for size, names in {
        1: "BYTE UCHAR byte",
        2: "WORD USHORT SHORT ushort char16_t _Float16 HALF",
        4: "UINT INT FLOAT BOOL DWORD uint char32_t VkBool32 GLfloat GLint GLuint",
        8: "size_t uintptr_t intptr_t VkDeviceAddress VkDeviceSize D3D12_GPU_VIRTUAL_ADDRESS GLuint64",
    }.items()
    for name in names.split()
}
_SIZED_SCALAR = re.compile(r"(?:u?int|U?INT|float|[uif])(8|16|32|64)(?:_t)?")
_DIRECTX = re.compile(r"XM(?:FLOAT|U?INT)([234])(?:[Xx]([34]))?(A?)")
_DIRECTX_REGISTERS = {"XMVECTOR": 1, "XMVECTORF32": 1, "XMVECTORI32": 1, "XMVECTORU32": 1, "XMMATRIX": 4}
_SIMPLE_MATH = {"Vector2": 8, "Vector3": 12, "Vector4": 16, "Quaternion": 16, "Color": 16, "Plane": 16, "Matrix": 64}
_GLM = re.compile(
    r"(aligned_|packed_)?(?:(?:high|medium|low)p_)?([bdfiu]?)(8|16|32|64)?(?:vec([234])|mat([234])(?:x([234]))?|quat)"
)
_SIMD = re.compile(r"(?:simd::|simd_|vector_|matrix_)(?:float|u?int)(?:([234])x)?([234])")


def fundamental(words: list[str]) -> Sized | None:
    """None for `long` and `long double`, which differ between systems."""
    if words.count("long") == 1:
        return None
    sizes = {"bool": 1, "char": 1, "short": 2, "long": 8, "double": 8}
    size = next((sizes[word] for word in words if word in sizes), 4)
    return Sized(size, size)


@lru_cache(maxsize=1024)
def library_type(qualified: str) -> Sized | None:
    space, _, name = qualified.rpartition("::")
    if space in ("", "std", "glm"):
        sized = _SIZED_SCALAR.fullmatch(name)
        if size := int(sized[1]) // 8 if sized else _SCALARS.get(name):
            return Sized(size, size)
    if match := _SIMD.fullmatch(qualified):
        column = 8 if match[2] == "2" else 16
        return Sized(column * int(match[1] or 1), column, is_overaligned=True)
    if space in ("SimpleMath", "DirectX::SimpleMath") and name in _SIMPLE_MATH:
        return Sized(_SIMPLE_MATH[name], 4)
    if space == "glm":
        return _glm(name)
    return _directx(name) if space in ("", "DirectX") else None


def _directx(name: str) -> Sized | None:
    if name in _DIRECTX_REGISTERS:
        return Sized(16 * _DIRECTX_REGISTERS[name], 16, is_overaligned=True)
    if not (match := _DIRECTX.fullmatch(name)):
        return None
    size = 4 * int(match[1]) * int(match[2] or 1)
    return Sized(size + -size % 16, 16, is_overaligned=True) if match[3] else Sized(size, 4)


def _glm(name: str) -> Sized | None:
    if not (match := _GLM.fullmatch(name)):
        return None
    storage, letter, bits, components, columns, rows = match.groups()
    scalar = int(bits) // 8 if bits else {"b": 1, "d": 8}.get(letter, 4)
    length, count = int(components or rows or columns or 4), int(columns or 1)
    if storage != "aligned_":
        return Sized(scalar * length * count, scalar, is_glm=not storage)
    column = scalar * (4 if length == 3 else length)
    return Sized(column * count, column, is_overaligned=True) if scalar == 4 else None

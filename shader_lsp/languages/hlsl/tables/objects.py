"""Resources and other built-in objects, from `tables/objects.txt`."""

from functools import cache

from shader_lsp.languages.hlsl.tables.rows import Row, read_rows
from shader_lsp.semantics.model.types import FLOAT, Dimension, Image, ImageUse, Opaque, Sampler, Type, vector

# What `ResourceDescriptorHeap[i]` and `SamplerDescriptorHeap[i]` are, until they are converted.
HEAP_RESOURCE = Opaque("heap resource")
HEAP_SAMPLER = Opaque("heap sampler")
HEAPS = {Opaque("ResourceDescriptorHeap"): HEAP_RESOURCE, Opaque("SamplerDescriptorHeap"): HEAP_SAMPLER}
_AXES = {"1D": 1, "Buffer": 1, "3D": 3, "Cube": 3}


class ObjectRow(Row):
    @property
    def axes(self) -> int:
        return _AXES.get(self.tags.get("image", ""), 2)

    @property
    def coordinates(self) -> int:
        return self.axes + ("arrayed" in self.tags)


@cache
def object_rows() -> dict[str, ObjectRow]:
    return {row.name: ObjectRow(*row) for row in read_rows("objects")}


def object_type(row: ObjectRow, arguments: tuple[Type | int, ...] = (), normalization: str = "") -> Type:
    """`normalization` is "unorm" or "snorm" where a texel is declared so."""
    tags = row.tags
    if "sampler" in tags:
        return Sampler("compares" in tags)
    if "image" not in tags:
        is_default = row.parameters == ["?texel"] and arguments == (vector(FLOAT, 4),)
        return Opaque(tags.get("is", row.name), () if is_default else arguments)
    texel = arguments[0] if arguments and isinstance(arguments[0], Type) else vector(FLOAT, 4)
    use = ImageUse.STORAGE if "writable" in tags else ImageUse.SAMPLED
    samples = f"{arguments[1]}x" if arguments[1:] and arguments[1] else ""
    access = " ".join(filter(None, [samples, "ordered" if "ordered" in tags else "", normalization]))
    return Image(use, texel, Dimension(tags["image"]), "arrayed" in tags, "multisampled" in tags, access=access)


def sample_count(image: Image) -> int:
    """The 4 of `Texture2DMS<float, 4>`; 0 where it is left open."""
    return int(image.access.partition("x")[0]) if "x" in image.access else 0


def _shape(image: Image) -> tuple[object, ...]:
    return image.use, image.dimension, image.is_arrayed, image.is_multisampled, "ordered" in image.access


@cache
def _image_rows() -> dict[tuple[object, ...], ObjectRow]:
    types = ((row, object_type(row)) for row in object_rows().values())
    return {_shape(type_): row for row, type_ in types if isinstance(type_, Image)}


def row_of(type_: Type) -> ObjectRow | None:
    if isinstance(type_, Image):
        return _image_rows().get(_shape(type_))
    if isinstance(type_, Sampler):
        return object_rows()["SamplerComparisonState" if type_.compares else "SamplerState"]
    return object_rows().get(type_.name) if isinstance(type_, Opaque) else None


def tag_of(type_: Type, tag: str) -> str:
    row = row_of(type_)
    return row.tags.get(tag, "") if row else ""


def arguments_of(type_: Type) -> tuple[Type | int | str, ...]:
    return (type_.texel,) if isinstance(type_, Image) else type_.arguments if isinstance(type_, Opaque) else ()


def element_of(type_: Type) -> Type | None:
    """The type of what the object holds."""
    return next((each for each in arguments_of(type_) if isinstance(each, Type)), None)

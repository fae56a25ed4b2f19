"""Assigns binding numbers to resources, and ids to overrides."""

from dataclasses import replace
from itertools import count

from shader_lsp.backend.ir.model import Global, Program, Space, UnsupportedError, globals_used_by
from shader_lsp.semantics.model.options import Stage, Target
from shader_lsp.semantics.model.types import Dimension, Image, ImageUse, Sampler, innermost

_BOUND = (Space.UNIFORM, Space.STORAGE, Space.HANDLE)
_RANGE = 100  # of bindings, for each kind of resource and then for each stage
_DRAWING = (Stage.VERTEX, Stage.TESS_CONTROL, Stage.TESS_EVALUATION, Stage.GEOMETRY, Stage.FRAGMENT)
_OPENGL_KINDS = ("uniform blocks", "textures", "storage blocks", "images")
_REGISTERS = ("b", "t", "s", "u")


def separate_bindings(program: Program) -> None:
    """OpenGL and Direct3D number each kind of resource apart, and Vulkan has one row of numbers for all.

    A stage that draws cannot see what the others use, so its resources always move. Others move only if they clash.
    """
    is_opengl = program.native_api is Target.OPENGL
    numbered = [each for each in program.globals if each.type.space in _BOUND and _is_numbered_by_kind(each, is_opengl)]
    kinds = _OPENGL_KINDS if is_opengl else _REGISTERS
    kind_of = {each: _opengl_kind(each) if is_opengl else _register(each) for each in numbered}
    if program.native_api is Target.VULKAN:  # DXC keeps the numbers; a texture and a sampler at one are a combined one
        used = {each for entry in program.entries for each in globals_used_by(entry.function)}
        if program.target is not Target.VULKAN:  # the file's other entry points may be compiled apart
            used.update(kind_of)
        must_move = bool(_clash({each: kind.replace("s", "t") for each, kind in kind_of.items() if each in used}))
    else:
        must_move = bool(_drawing_stage(program) or _clash(kind_of))
    for variable, kind in kind_of.items() if must_move else ():
        if shift := kinds.index(kind) * _RANGE:
            layout = variable.qualifiers.layout
            variable.qualifiers = replace(
                variable.qualifiers, layout={**layout, "binding": (layout["binding"] or 0) + shift}
            )
            what = kind if is_opengl else f"'{kind}' registers"
            program.note(f"Vulkan numbers all resources together, so {shift} is added to the bindings of {what}.")
    if must_move and (second := _clash(kind_of)):
        raise UnsupportedError(f"'{second.name}', whose binding is taken by another kind of resource", second.source)


def _is_numbered_by_kind(variable: Global, is_opengl: bool) -> bool:
    layout = variable.qualifiers.layout
    return layout.get("binding") is not None and (is_opengl or layout.get("register") == layout["binding"])


def _opengl_kind(variable: Global) -> str:
    inner = innermost(variable.type.pointee)
    if variable.type.space is Space.HANDLE:
        return "images" if isinstance(inner, Image) and inner.use is ImageUse.STORAGE else "textures"
    return "uniform blocks" if variable.type.space is Space.UNIFORM else "storage blocks"


def _register(variable: Global) -> str:
    if isinstance(innermost(variable.type.pointee), Sampler):
        return "s"
    if variable.type.space is Space.STORAGE:
        return "t" if "readonly" in variable.qualifiers.flags else "u"
    return {"images": "u", "textures": "t"}.get(_opengl_kind(variable), "b")


def _clash(kind_of: dict[Global, str]) -> Global | None:
    owners: dict[tuple[int, int | None], str] = {}
    for variable, kind in kind_of.items():
        layout = variable.qualifiers.layout
        if owners.setdefault((layout.get("set") or 0, layout["binding"]), kind) != kind:
            return variable
    return None


def _drawing_stage(program: Program) -> Stage | None:
    return next((entry.stage for entry in program.entries if entry.stage in _DRAWING), None)


def assign_bindings(program: Program) -> None:
    """In the order of declaration, each takes the lowest binding that is free in its set."""
    resources = [each for each in program.globals if each.type.space in _BOUND]
    taken = {(each.qualifiers.layout.get("set") or 0, each.qualifiers.layout.get("binding")) for each in resources}
    first, stage = 0, _drawing_stage(program)
    if stage and program.native_api is Target.OPENGL:  # each stage declares its own, and all share one set
        first = (len(_OPENGL_KINDS) + _DRAWING.index(stage)) * _RANGE
    for variable in resources:
        layout = {"set": 0, **variable.qualifiers.layout}
        if variable.shares_binding:
            layout = {**variable.shares_binding.qualifiers.layout}
        elif layout.get("binding") is None:
            layout["binding"] = next(number for number in count(first) if (layout["set"] or 0, number) not in taken)
            taken.add((layout["set"] or 0, layout["binding"]))
            program.note(
                f"Resources with no binding are given the lowest free ones{f' from {first}' * bool(first)}, in order."
            )
        image = innermost(variable.type.pointee)
        if isinstance(image, Image) and image.dimension is Dimension.SUBPASS:
            layout.setdefault("input_attachment_index", 0)
        variable.qualifiers = replace(variable.qualifiers, layout=layout)


def assign_override_ids(program: Program) -> None:
    taken = {each.id for each in program.overrides}
    free = (number for number in count() if number not in taken)
    for override in program.overrides:
        if override.id is None:
            override.id = next(free)
            program.note("Overrides with no id are given the lowest free ones, in order.")

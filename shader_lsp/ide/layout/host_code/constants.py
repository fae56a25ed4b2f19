"""The numbers that a host must agree with a shader on: sets, bindings, vertex locations and workgroup sizes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shader_lsp.ide.layout.host_code.names import Names, paths_apart, stem_of, words_of
from shader_lsp.ide.layout.host_code.request import Source
from shader_lsp.ide.pipelines.interfaces import interfaces
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.options import Stage, Target
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.types import Struct, innermost

_Numbers = tuple[tuple[str, int], ...]  # each with the end of its name


class Constant(NamedTuple):
    name: str
    value: int
    doc: str


class _Subject(NamedTuple):
    """A resource, an input or an entry point."""

    kind: str
    name: str
    numbers: _Numbers
    declared_in: str
    shader: str
    entry: str = ""
    doc: str = ""

    def names(self, parts: tuple[str, ...] = ()) -> list[tuple[str, ...]]:
        """From the shortest. The longer ones, with `parts` of its shader's path, are for rivals."""
        stem = stem_of(self.shader)
        starts = [(stem_of(self.declared_in),), (stem,), (stem, self.entry), parts[-1:]]
        starts += [(*parts[-2:-1], stem), parts, (*parts, self.entry)]
        return [words_of(" ".join((*start, self.name)).replace(".", " ")) for start in starts]


def constants(sources: Sequence[Source], names: Names) -> list[Constant]:
    """Each starts with the name of the file that declares it, so that files which were emitted apart do not clash."""
    groups: dict[object, list[_Subject]] = defaultdict(list)
    for source in sources:
        rest = (*_vertex_inputs(source.analysis), *_workgroups(source.analysis)) if source.is_whole else ()
        for subject in (*_resources(source), *rest):
            groups[subject.kind, subject.names()[0]].append(subject)
    made: dict[object, Constant] = {}
    for group in groups.values():
        for words, subject in _told_apart(group):
            for end, value in subject.numbers:
                if (key := (words, end, value)) not in made:
                    made[key] = Constant(names.new("_".join((*words, end)).upper()), value, subject.doc)
    return list(made.values())


def _told_apart(group: list[_Subject]) -> list[tuple[tuple[str, ...], _Subject]]:
    """By the shortest names under which none has two values, or else by the shortest of all."""
    candidates = list(map(_Subject.names, group, paths_apart([each.shader for each in group])))
    for level in zip(*candidates, strict=True):
        named = list(zip(level, group, strict=True))
        values = {(words, end, value) for words, subject in named for end, value in subject.numbers}
        if len(values) == len({(words, end) for words, end, _ in values}):
            return named
    return [(each[0], subject) for each, subject in zip(candidates, group, strict=True)]


def _resources(source: Source) -> Iterator[_Subject]:
    analysis, wanted = source.analysis, {block.variable for block in source.blocks}
    nodes = (node for checked in analysis.module.items for node in checked.nodes)
    for variable in (node.variable for node in nodes if isinstance(node, tree.Declare)):
        numbers, place = _slot(variable, analysis.options.target), analysis.declaration_of(variable)
        if numbers and place and (source.is_whole or variable in wanted):
            inner = innermost(variable.type)
            name = inner.name if isinstance(inner, Struct) and inner.is_block else variable.name
            yield _Subject("resource", name, numbers, place.file.path, analysis.unit.root.path)


def _slot(variable: Variable, target: Target | None) -> _Numbers:
    """Only what the shader states. A number that a compiler or a driver would choose is not ours to give."""
    layout = variable.qualifiers.layout
    if variable.qualifiers.storage not in (Storage.UNIFORM, Storage.BUFFER):
        return ()
    if target is Target.D3D:
        register = layout.get("register")
        return () if register is None else (("space", layout.get("space") or 0), ("register", register))
    numbers = [(key, value) for key in ("binding", "location") if (value := layout.get(key)) is not None]
    if "binding" in dict(numbers) and target is not Target.OPENGL:
        numbers.insert(0, ("group" if target is Target.WEBGPU else "set", layout.get("set") or 0))
    return tuple(numbers)


def _vertex_inputs(analysis: Analysis) -> Iterator[_Subject]:
    for interface in interfaces(analysis):
        for port in interface.inputs if interface.stage is Stage.VERTEX else ():
            if port.location is not None:
                paths = port.place.file.path, analysis.unit.root.path
                yield _Subject("input", port.name, (("location", port.location),), *paths, interface.place.text)


def _workgroups(analysis: Analysis) -> Iterator[_Subject]:
    for entry in analysis.module.entry_points:
        keys = [key for key in entry.modes if key.startswith("local_size_")]
        if keys and all(isinstance(each.value, int) for each in entry.specialized_size):
            numbers = tuple((f"workgroup_size_{axis}", entry.modes.get(f"local_size_{axis}") or 1) for axis in "xyz")
            is_default = entry.specialized_size or any(key.endswith("_id") for key in keys)
            name, path = entry.function.name, analysis.unit.root.path
            doc = "The default; the host can specialize the size." if is_default else ""
            yield _Subject("entry", "" if name == "main" else name, numbers, path, path, doc=doc)

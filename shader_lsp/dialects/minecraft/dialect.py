"""The loader's uniforms and options, and where it judges otherwise than a compiler."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache, lru_cache, partial
from pathlib import Path

from shader_lsp.dialects.dialect import Dialect, HostVariable, Site
from shader_lsp.dialects.minecraft import loader
from shader_lsp.dialects.minecraft.detection import WRONG_LOADER_TYPE
from shader_lsp.dialects.minecraft.photonics import without_mod_names
from shader_lsp.dialects.setup import Setup
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.builtin_table import table_lines
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.types import is_error
from shader_lsp.source import codes
from shader_lsp.source.phrases import listed
from shader_lsp.source.problems import Diagnostic, Problem, Related, Severity
from shader_lsp.source.spans import Span
from shader_lsp.source.text import Location, SourceFile

_CORE_NAMES = re.findall(
    r"\w+",
    "vaPosition vaColor vaNormal vaUV0 vaUV1 vaUV2 chunkOffset normalMatrix textureMatrix"
    " modelViewMatrix modelViewMatrixInverse projectionMatrix projectionMatrixInverse",
)
_OPTION = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)[ \t]+[^\s/]+[ \t]*//[^\[\r\n]*\[([^\]\r\n]+)\]", re.MULTILINE)


class Minecraft(Dialect):
    def setup(self, site: Site) -> Setup:
        return loader.setup(site.root, site.path)

    def host_variables(self) -> Mapping[str, HostVariable]:
        return _variables()

    def options(self, analysis: Analysis) -> Mapping[str, Iterable[str]]:
        files = dict.fromkeys((analysis.unit.root, *(file for _, file in analysis.unit.includes if file)))
        return {name: values for file in files for name, values in _options(file)}

    def diagnostics(
        self, analysis: Analysis, found: list[Diagnostic], virtual_paths: Mapping[str, str]
    ) -> Iterator[Diagnostic]:
        yield from without_mod_names(analysis, list(_as_iris_judges(analysis, found)))
        own = {segment.anchor for segment, _ in analysis.unit.own_placements()}
        nodes = (node for each in analysis.module.items if each.item.anchor in own for node in each.nodes)
        for variable in (node.variable for node in nodes if isinstance(node, tree.Declare)):
            storage, known = variable.qualifiers.storage, _variables().get(variable.name)
            is_fed = storage is Storage.UNIFORM or (storage is Storage.INPUT and analysis.options.stage is Stage.VERTEX)
            if not (known and is_fed and storage.value in known.keywords and variable.span) or is_error(variable.type):
                continue
            if (written := analysis.language.printer.type(variable.type)) not in known.types:
                wanted = listed(f"'{each}'" for each in known.types)
                message = f"the loader gives '{variable.name}' as {wanted}, not '{written}'"
                yield analysis.place(Problem(WRONG_LOADER_TYPE, message, variable.span))


def _as_iris_judges(analysis: Analysis, found: list[Diagnostic]) -> Iterator[Diagnostic]:
    """Iris declares the core profile's names itself, and drops a function that nothing calls before it is compiled."""
    dropped = cache(partial(_dropped_functions, analysis))
    for each in found:
        place, excuse = each.location, ""
        if each.code == codes.UNDECLARED_NAME.name and place.text in _CORE_NAMES:
            excuse = "Iris declares it in the core profile, but OptiFine does not"
        elif each.code == codes.UNDECLARED_NAME.name and any(
            body.file is place.file and body.start <= place.start < body.end for body in dropped()
        ):
            excuse = "this program never calls the function, so Iris drops it, but OptiFine does not"
        yield replace(each, severity=Severity.WARNING, related=(Related(excuse, None),)) if excuse else each


def _dropped_functions(analysis: Analysis) -> list[Location]:
    """Those that `main` does not reach, in the files that the one with `main` includes."""
    callees: dict[str, set[str]] = defaultdict(set)
    bodies: list[tuple[str, Location]] = []
    for checked in analysis.module.items:
        for caller, callee, _ in checked.calls:
            callees[caller.name if caller else "main"].add(callee.name)
        for node in (each for each in checked.nodes if isinstance(each, tree.FunctionDefinition)):
            if place := analysis.unit.locate(Span(checked.item.anchor, node.start, node.end)):
                bodies.append((node.function.name, place))
    reached, pending = {"main"}, ["main"]
    while pending:
        pending += (new := callees[pending.pop()] - reached)
        reached |= new
    programs = [place.file for name, place in bodies if name == "main"]
    return [place for name, place in bodies if programs and name not in reached and place.file not in programs]


@lru_cache(maxsize=256)
def _options(file: SourceFile) -> list[tuple[str, list[str]]]:
    return [(name, values.split()) for name, values in _OPTION.findall(file.text)]


@cache
def _variables() -> dict[str, HostVariable]:
    found = {}
    for line, keywords in table_lines(Path(__file__).with_name("variables.txt")):
        head, _, documentation = line.partition(": ")
        types, *names = head.split()
        for name in (each for pattern in names for each in _numbered(pattern)):
            found[name] = HostVariable(name, tuple(keywords.split()), tuple(types.split("|")), documentation)
    return found


def _numbered(pattern: str) -> list[str]:
    stem, _, last = pattern.partition("#")
    return [f"{stem}{number}" for number in range(int(last) + 1)] if last else [stem]


DIALECT = Minecraft()

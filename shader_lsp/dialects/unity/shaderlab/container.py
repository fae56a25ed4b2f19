"""A ShaderLab file, as the rest of the product sees it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from shader_lsp.dialects.outer_text import Explanation, Layout, Link, Section, Suggestions
from shader_lsp.dialects.programs import Cutter
from shader_lsp.dialects.unity import codes as unity_codes
from shader_lsp.dialects.unity.container import UnityContainer, too_many_programs
from shader_lsp.dialects.unity.included_pragmas import Surroundings, surroundings_of
from shader_lsp.dialects.unity.pragmas import option_values
from shader_lsp.dialects.unity.shaderlab import assistance, materials
from shader_lsp.dialects.unity.shaderlab.document import Document
from shader_lsp.dialects.unity.shaderlab.programs import Assembled, Snippet, assembled, snippets_of
from shader_lsp.dialects.unity.shaderlab.rules import shaderlab_diagnostics
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source import codes, limits
from shader_lsp.source.problems import Diagnostic
from shader_lsp.source.text import Location, SourceFile

_PROPERTY_USERS = "materials, animations and scripts"


@dataclass(eq=False, kw_only=True)
class ShaderLab(UnityContainer):
    document: Document
    passes: Sequence[Assembled]
    facts: dict[str, materials.Facts]  # by program; kept from one version of the file to the next

    def cross_check(self, analyses: Mapping[str, Analysis]) -> Iterator[Diagnostic]:
        names = frozenset(each.name.text for each in self.document.frame.properties)
        facts = {name: materials.facts_of(each, names, self.facts.get(name)) for name, each in analyses.items()}
        self.facts.clear()
        self.facts.update(facts)
        yield from materials.type_diagnostics(self.document, list(facts.values()))
        yield from materials.buffer_diagnostics(self.document, [(it, facts[it.program.name]) for it in self.passes])

    def links(self) -> Iterator[Link]:
        yield from super().links()
        frame, to_file = self.document.frame, self.document.to_file
        everywhere, declared = tuple(each.name for each in self.programs), {}
        has_surface = any(each.name.text == "surface" for each, _ in self.pragmas())
        for it in frame.properties:
            derived = partial(materials.derived_names, it, has_surface=has_surface)
            yield (link := Link(it.name.text, to_file(it.name.start), everywhere, True, derived, _PROPERTY_USERS))
            declared[link.name] = link._replace(is_declaration=False)
        uses = [(each.text, to_file(each.start)) for each in frame.references]
        uses += (
            (each.text, base + each.start) for it, base in self.pragmas() for each in option_values(it, "alphatest")
        )
        yield from (declared[name]._replace(start=start) for name, start in uses if name in declared)

    def _is_code(self, offset: int) -> bool:
        return any(each.code_start < offset <= each.code_end - bool(each.closer) for each in self.document.blocks)

    def explain(self, offset: int) -> Explanation | None:
        return super().explain(offset) if self._is_code(offset) else assistance.explanation(self.document, offset)

    def suggest(self, offset: int) -> Suggestions | None:
        return super().suggest(offset) if self._is_code(offset) else assistance.suggestions(self.document, offset)

    def sections(self) -> Iterator[Section]:
        return assistance.outline(self.document)

    def foldable(self) -> Iterator[tuple[int, int]]:
        return assistance.foldable(self.document)

    def comments(self) -> Iterator[tuple[int, int]]:
        return assistance.comments(self.document)

    def layout(self) -> Layout:
        return assistance.layout(self.document)


@dataclass(frozen=True, slots=True)
class _ShaderLabCutter:
    surroundings: Surroundings
    facts: dict[str, materials.Facts] = field(default_factory=dict, compare=False)

    def __call__(self, file: SourceFile) -> ShaderLab:
        document = Document(file)
        snippets = snippets_of(document, self.surroundings)
        passes = list(assembled(document, snippets, self.surroundings.version))
        blocks = [each for each in document.blocks if each.family != "GLSL"]
        found = [
            *shaderlab_diagnostics(document),
            *(each for snippet in snippets for each in _misplaced(file, snippet)),
            *too_many_programs(file, [each.start for each in blocks[limits.PROGRAMS :]]),
        ]
        ranges = [(each.code_start, each.code_end) for each in blocks]
        programs = [each.program for each in passes]
        return ShaderLab(file, programs, found, ranges, document=document, passes=passes, facts=self.facts)


def _misplaced(file: SourceFile, snippet: Snippet) -> Iterator[Diagnostic]:
    block, scope = snippet.block, snippet.scopes[-1].kind if snippet.scopes else ""
    place, named = Location(file, block.start, block.code_start), {each.name.text for each in snippet.pragmas}
    if block.is_program and scope == "pass" and "surface" in named:
        message = "a surface shader makes its own passes, so it belongs in the SubShader, not in a Pass"
        yield unity_codes.diagnostic(codes.MISPLACED_STATEMENT, place, message)


def shaderlab_cutter(path: str, code: str) -> Cutter:
    return _ShaderLabCutter(surroundings_of(path, code))

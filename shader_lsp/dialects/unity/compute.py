"""A compute shader. Its kernels share one program, but for those that their pragmas give macros of their own."""

from dataclasses import dataclass

from shader_lsp.dialects.outer_text import CodeRange, Layout
from shader_lsp.dialects.programs import Cutter, Program
from shader_lsp.dialects.unity import macros
from shader_lsp.dialects.unity.container import UnityContainer, too_many_programs, unchecked_glsl
from shader_lsp.dialects.unity.included_pragmas import Surroundings, surroundings_of
from shader_lsp.dialects.unity.pragmas import Pragma, pragmas_in
from shader_lsp.dialects.unity.shaderlab.lexer import code_blocks
from shader_lsp.source import limits
from shader_lsp.source.source_map import ProgramText
from shader_lsp.source.text import SourceFile


class ComputeShader(UnityContainer):
    def layout(self) -> Layout:
        return Layout([CodeRange(0, len(self.file.text), "hlsl")])


@dataclass(frozen=True, slots=True)
class _ComputeCutter:
    surroundings: Surroundings

    def __call__(self, file: SourceFile) -> UnityContainer:
        if "GLSLPROGRAM" in file.text and (
            glsl := next((it for it in code_blocks(file.text) if it.family == "GLSL"), None)
        ):
            return UnityContainer(file, [], [unchecked_glsl(file, glsl)])
        own = pragmas_in(file.text)
        kernels = [each for each in own if each.name.text == "kernel" and each.arguments]
        groups: dict[tuple[str, ...], list[Pragma]] = {}
        for kernel in kernels:
            groups.setdefault(tuple(kernel.words[1:]), []).append(kernel)
        pragmas, programs = list(self.surroundings.with_included(own)), []
        for defines, members in list(groups.items())[: limits.PROGRAMS] or [((), [])]:
            values = (each.partition("=") for each in ("SHADER_STAGE_COMPUTE", *defines))
            lines = [
                line for name, _, value in values if name.isidentifier() for line in macros.default(name, value or "1")
            ]
            setup = macros.compiler_setup(pragmas, lines, version=self.surroundings.version, is_compute=True)
            text = _without(file, [each for each in kernels if tuple(each.words[1:]) != defines])
            name = members[0].words[0] if defines else "kernels"
            programs.append(Program(name, text, "hlsl", "it is a Unity compute shader", "unity", setup))
        excess = [members[0].start for members in groups.values()][limits.PROGRAMS :]
        return ComputeShader(file, programs, too_many_programs(file, excess), [(0, len(file.text))])


def _without(file: SourceFile, pragmas: list[Pragma]) -> ProgramText:
    text, done = ProgramText(file), 0
    for pragma in pragmas:
        text.copy(done, pragma.start)
        text.put(" ", pragma.start, done := pragma.end)
    text.copy(done, len(file.text))
    return text


def compute_cutter(path: str, code: str) -> Cutter:
    return _ComputeCutter(surroundings_of(path, code))

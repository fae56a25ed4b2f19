"""Cuts the shaders out of a file of host code."""

from __future__ import annotations

from collections import Counter, OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass, field

from shader_lsp.dialects.programs import Container, Program
from shader_lsp.dialects.setup import Omitted, Setup
from shader_lsp.source import codes, limits
from shader_lsp.source.problems import Coverage, Diagnostic
from shader_lsp.source.source_map import UNKNOWN_NAME, ProgramText
from shader_lsp.source.text import Location, SourceFile
from shader_lsp.workspace.embedding import HostCutter, holes
from shader_lsp.workspace.embedding.drafts import UNKNOWN
from shader_lsp.workspace.embedding.host_code.expressions import StringExpression, Value
from shader_lsp.workspace.embedding.host_code.quoting import escaped
from shader_lsp.workspace.embedding.pipelines import pipelines_of
from shader_lsp.workspace.embedding.scan import HostString, Scan

_ANSWERED_BY_HOST = (codes.MISSING_INCLUDE.name,)  # no graphics API reads files, so its library may be anywhere
_NOTES_SHOWN = 20
_SCANS_KEPT = 16
_scans: OrderedDict[tuple[str, HostCutter], Scan] = OrderedDict()


@dataclass(eq=False)
class HostFile(Container):
    cutter: HostCutter = field(kw_only=True)

    def written(self, text: str, offset: int) -> str | None:
        scan = _scan_of(self.file, self.cutter)
        if (found := scan.run_at(offset, offset)) is None:
            return None
        run, format_ = found
        return escaped(text, run.quoting, format_, self.file.text[scan.moved(run.start) : offset])


def cut(file: SourceFile, cutter: HostCutter) -> Container:
    scan = _scan_of(file, cutter)
    shaders = [each for each in scan.strings if each.shader and each.expression.is_closed]
    inlined = {
        inner
        for each in shaders
        if each.shader and Omitted.ANYTHING not in each.shader.omitted
        for inner in each.inlined
    }
    own = [each for each in shaders if each.shader and (each.shader.stands_alone or each.expression not in inlined)]
    own, left_out = own[: limits.SHADERS_PER_HOST], own[limits.SHADERS_PER_HOST :]
    pipelines, seen = pipelines_of(own), Counter[str]()
    programs = []
    for each in own:
        name = each.usage.name or "shader"
        seen[name] += 1
        programs.append(
            _program(file, scan, each, name if seen[name] == 1 else f"{name} {seen[name]}", pipelines[each])
        )
    return HostFile(file, programs, list(_notes(file, scan, left_out)), cutter=cutter)


def _scan_of(file: SourceFile, cutter: HostCutter) -> Scan:
    """Taken out while it is in use, so that a scan which was broken off is not met again."""
    scan = _scans.pop((file.path, cutter), None)
    if scan is None or not scan.update(file.text):
        scan = Scan(cutter.host, file.text, cutter.values)
    _scans[file.path, cutter] = scan
    if len(_scans) > _SCANS_KEPT:
        _scans.popitem(last=False)
    return scan


def _program(file: SourceFile, scan: Scan, string: HostString, name: str, pipelines: list[str]) -> Program:
    shader, usage = string.shader, string.usage
    assert shader
    clues = {"host": "web" if scan.host.is_web else "", "callee": usage.callee, "imports": " ".join(scan.imports)}
    defines = {
        key: _macro_text(scan, value) for key, value in usage.defines.items() if key.isidentifier() and value != "false"
    }
    if defines and not usage.callee:  # it only describes a material, and whoever makes one sets other numbers
        tested = holes.tested_names(shader.draft.text)
        defines = {
            key: UNKNOWN_NAME if text.isdecimal() and key not in tested else text for key, text in defines.items()
        }
    return Program(
        name,
        ProgramText.of(file, shader.draft.text, shader.draft.pieces, string.placing),
        shader.language,
        shader.reason,
        setup=Setup(stage=shader.stage, defines=defines, omitted=shader.omitted, harmless_codes=_ANSWERED_BY_HOST),
        pipelines=tuple(pipelines),
        is_piece=shader.is_piece,
        clues={key: value for key, value in {**clues, **usage.options}.items() if value},
    )


def _macro_text(scan: Scan, value: Value) -> str:
    text = scan.text_of(value) if isinstance(value, StringExpression) else str(value).removesuffix(".0")
    return UNKNOWN_NAME if value is None or UNKNOWN in text or "\n" in text else text


def _notes(file: SourceFile, scan: Scan, left_out: list[HostString]) -> Iterator[Diagnostic]:
    too_long = [each for each in scan.strings if each.is_too_long]
    reasons = {each: "it is never closed" for each in scan.strings if each.shader and not each.expression.is_closed}
    reasons |= dict.fromkeys(too_long[:_NOTES_SHOWN], "the constants in this file expand too far")
    reasons |= dict.fromkeys(
        left_out[:1], f"{limits.SHADERS_PER_HOST:,} shaders come before it; nor are those after it"
    )
    for each, reason in reasons.items():
        start, code = scan.moved(each.expression.parts[0].start), codes.NOT_CHECKED
        place = Location(file, max(start - 1, 0), start)
        yield Diagnostic(
            code.name, code.severity, f"this string is not checked, as {reason}", place, coverage=Coverage.PARTLY
        )

"""The `ir` and `spirv` commands."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from shader_lsp.api.analyzed_file import run_plan
from shader_lsp.api.inputs import FINE, HAS_ERRORS, STDIN, UNREADABLE, Outcome, is_folder, outcomes, workspace_for
from shader_lsp.cli.arguments import settings_of
from shader_lsp.cli.output import OutputError, write_output
from shader_lsp.cli.text_report import TextReport, printable
from shader_lsp.ide.diagnostics.program_diagnostics import in_document
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source.phrases import listed
from shader_lsp.source.problems import Coverage
from shader_lsp.workspace.files.paths import absolute_path, normal_path
from shader_lsp.workspace.planning.plan import Plan
from shader_lsp.workspace.planning.variants import variants_named
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.workspace import Workspace

if TYPE_CHECKING:
    from shader_lsp.backend.ir.passes.varyings import Linker

_MAGIC = b"\x03\x02\x23\x07"
# Takes the input as it was given, and the variant whose name the output bears.
_Produce = Callable[[str, str | None, Analysis, "Linker"], None]


def _each(arguments: Namespace, produce: _Produce, *, every_variant: bool = False) -> int:
    from shader_lsp.api.linking import Linkers
    from shader_lsp.ide.views.backend import NoOutputError, require_checked

    status, report, settings = FINE, TextReport(sys.stderr), settings_of(arguments)
    workspace = workspace_for(arguments.paths)
    linkers = Linkers(workspace, settings, [normal_path(each) for each in arguments.paths])
    for active, program in _programs(outcomes(arguments.paths, settings, workspace)):
        variants = _variants(workspace, settings, active) if every_variant else ()
        for variant, outcome in ((None, active), *variants):
            if not variant or outcome is not active:
                report.write(outcome)
            status = max(status, outcome.status)
            if not (analyzed := outcome.analyzed) or outcome.status != FINE:
                if variant:
                    _say(f"{outcome.given}: the variant '{variant}' has errors")
                continue
            try:
                require_checked(outcome.diagnostics)
                if program and getattr(arguments, "output", None):
                    names = listed([name for name, _ in active.programs or ()])
                    raise OutputError(f"it holds several programs; use --out-dir, or --program with {names}")
                if program and not getattr(arguments, "out_dir", None):
                    print(printable(f"; program {program}"))
                produce(
                    outcome.given,
                    "+".join(filter(None, (program, variant))) or None,
                    analyzed.analysis,
                    linkers.of(analyzed.plan),
                )
                if getattr(arguments, "output", None) and len(analyzed.plan.variants) > 1 and not settings.variant:
                    _say_which_variant(outcome.given, analyzed.plan)
            except NoOutputError as error:
                report.write(replace(outcome, diagnostics=[*map(in_document, error.diagnostics)]))
                status = max(status, HAS_ERRORS)
            except OutputError as error:
                status = _refuse(f"{outcome.given}: {error}")
                if getattr(arguments, "output", None):
                    return status
                break
    return status


def _programs(found: Iterable[Outcome]) -> Iterator[tuple[Outcome, str]]:
    """Where a file holds several, each with its name. The diagnostics of all go with the first."""
    for outcome in found:
        if len(programs := outcome.analyses) < 2 or outcome.status != FINE:
            yield outcome, ""
            continue
        for number, (name, analyzed) in enumerate(programs):
            limiting = [each for each in outcome.diagnostics if not number or each.coverage is not Coverage.FULLY]
            yield replace(outcome, analyzed=analyzed, diagnostics=limiting), name


def _variants(workspace: Workspace, settings: Settings, active: Outcome) -> Iterator[tuple[str, Outcome]]:
    if not active.analyzed:
        return
    plan, file = active.analyzed.plan, active.analyzed.analysis.file
    for name in filter(None, variants_named(plan.variants, settings.variant) if settings.variant else plan.variants):
        if name == plan.variant:
            yield name, active
        elif other := run_plan(workspace, workspace.variant_plan(plan, name, settings, file), file):
            yield name, Outcome(active.given, other, [*map(in_document, other.diagnostics())])


def _say_which_variant(given: str, plan: Plan) -> None:
    others = listed([each for each in plan.variants if each != plan.variant], "and")
    _say(f"{given}: note: This is the variant {plan.variant}. --out-dir writes {others} too.")


def _say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def _refuse(message: str) -> int:
    _say(message)
    return UNREADABLE


def ir(arguments: Namespace) -> int:
    from shader_lsp.ide.views.backend import ir_listing

    if is_folder(arguments.paths[0]):
        return _refuse(f"{arguments.paths[0]}: this is a folder; 'ir' takes a file")
    return _each(arguments, lambda _, __, analysis, linker: print(printable(ir_listing(analysis, linker).text)))


def spirv(arguments: Namespace) -> int:
    from shader_lsp.ide.views.backend import require_entry_point, spirv_listing, spirv_module

    is_several = len(arguments.paths) > 1 or is_folder(arguments.paths[0])
    if arguments.output and is_several:
        return _refuse("-o takes one shader; for several, use --out-dir")

    def produce(given: str, variant: str | None, analysis: Analysis, linker: "Linker") -> None:
        if not arguments.output and not arguments.out_dir:
            text = spirv_listing(analysis, linker).text
            require_entry_point(analysis)
            print(printable(f"; {' '.join(given.splitlines())}\n{text}\n" if is_several else text))
            return
        target = arguments.output or _below(arguments.out_dir, given, variant)
        module, unit = spirv_module(analysis, linker), analysis.unit
        sources = [given, *(file.path for file in (unit.root, *(file for _, file in unit.includes)) if file)]
        write_output(target, module.binary, magic=_MAGIC, sources=sources)
        for note in module.notes:
            _say(f"{given}{f' ({variant})' if variant else ''}: note: {note}")

    return _each(arguments, produce, every_variant=bool(arguments.out_dir))


def _below(folder: str, given: str, variant: str | None) -> str:
    path, here = Path(absolute_path(given)), Path.cwd()
    if given == STDIN or not path.is_relative_to(here):
        raise OutputError("--out-dir is for files below the working folder; use -o")
    suffix = f".{quote(variant, safe='+')}" if variant else ""  # a project's file names the variant
    return str(Path(folder, f"{path.relative_to(here)}{suffix}.spv"))

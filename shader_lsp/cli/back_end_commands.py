"""The `ir` and `spirv` commands."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from shader_lsp.cli.arguments import settings_of
from shader_lsp.cli.inputs import FINE, HAS_ERRORS, STDIN, UNREADABLE, is_folder, outcomes
from shader_lsp.cli.text_report import TextReport, printable
from shader_lsp.semantics.analysis import Analysis


class _WrongCallError(Exception):
    """The message is for the user."""


def _each(arguments: Namespace, produce: Callable[[str, Analysis], None]) -> int:
    from shader_lsp.features.back_end_views import NoOutputError

    status, report = FINE, TextReport(sys.stderr)
    for outcome in outcomes(arguments.paths, settings_of(arguments)):
        report.write(outcome)
        status = max(status, outcome.status)
        try:
            if outcome.analysis and outcome.status == FINE:
                produce(outcome.given, outcome.analysis)
        except NoOutputError as error:
            report.write(replace(outcome, diagnostics=error.diagnostics))
            status = max(status, HAS_ERRORS)
        except _WrongCallError as error:
            status = _refuse(f"{outcome.given}: {error}")
    return status


def _refuse(message: str) -> int:
    print(printable(message), file=sys.stderr)
    return UNREADABLE


def ir(arguments: Namespace) -> int:
    from shader_lsp.features.back_end_views import ir_listing

    if is_folder(arguments.paths[0]):
        return _refuse(f"{arguments.paths[0]}: this is a folder; 'ir' takes a file")
    return _each(arguments, lambda _, analysis: print(printable(ir_listing(analysis).text)))


def spirv(arguments: Namespace) -> int:
    from shader_lsp.features.back_end_views import spirv_binary, spirv_listing

    is_several = len(arguments.paths) > 1 or is_folder(arguments.paths[0])
    if arguments.output and is_several:
        return _refuse("-o takes one shader; for several, use --out-dir")

    def produce(given: str, analysis: Analysis) -> None:
        if arguments.output or arguments.out_dir:
            _save(Path(arguments.output or _below(arguments.out_dir, given)), given, spirv_binary(analysis))
        else:
            text = spirv_listing(analysis).text
            print(printable(f"; {' '.join(given.splitlines())}\n{text}\n" if is_several else text))

    return _each(arguments, produce)


def _below(folder: str, given: str) -> Path:
    path, here = Path(os.path.normpath(Path(given).absolute())), Path.cwd()
    if given == STDIN or not path.is_relative_to(here):
        raise _WrongCallError("--out-dir is for files below the working folder; use -o")
    return Path(folder, f"{path.relative_to(here)}.spv")


def _save(target: Path, given: str, module: bytes) -> None:
    try:
        if given != STDIN and target.exists() and target.samefile(given):
            raise _WrongCallError("the module would replace the shader itself")
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(module)
    except OSError as error:
        raise _WrongCallError(f"cannot write {target}: {(error.strerror or str(error)).lower()}") from None

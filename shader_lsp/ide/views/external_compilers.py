"""Views made by external compilers. They are found on PATH alone, so no setting can name a program to run."""

import re
import shutil
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from shader_lsp.ide.views.backend import NoOutputError, explanation, linked_by_steps, spirv_with_lines
from shader_lsp.ide.views.listing import Listing
from shader_lsp.ide.views.preprocessed import preprocessed_view
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source.phrases import listed
from shader_lsp.source.text import Location

SECONDS = 20.0
_INPUT = "shader"
_CROSS_VERSION = (1, 5)  # the spirv-cross of some distributions reads nothing newer
_METAL = ("--msl", "--msl-version", "30000", "--emit-line-directives")
# In a listing or a message: "OpLine %1 12 0", glslang's "Line 1 12 0", "#line 12", "shader:12:", "0:12 ".
_LINE = re.compile(rf"\s*(?:Op)?Line\s+\S+\s+(\d+)\s+\d+\s*$|#line (\d+)|.*\b{_INPUT}:(\d+):|(?:; \w+: )?0:(\d+)\b")
_DEBUG_ONLY = re.compile(r"\s*(?:Op)?(?:Line|NoLine)\b|#line ")
_DECLARATION = re.compile(r"\b(?:Op)?(?:Variable|Type[A-Z]\w+|(?:Spec)?Constant\w*)\b")


class _ProgramError(Exception):
    """The message is for the user."""


class _RejectedError(_ProgramError):
    """The program ran to its end, and did not take the code."""


def _run(names: Sequence[str], arguments: Sequence[str], data: bytes) -> str:
    """Runs the first of the programs that is installed, in an empty folder that holds `data` as a file."""
    # A relative result would come from the working folder, which is the project's.
    program = next((path for name in names if (path := shutil.which(name)) and Path(path).is_absolute()), None)
    if program is None:
        raise _ProgramError(f"This view needs {listed(names)} on PATH.")
    try:
        with TemporaryDirectory() as folder:
            Path(folder, _INPUT).write_bytes(data)
            done = subprocess.run(
                [program, *arguments, _INPUT],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=SECONDS,
            )
    except subprocess.TimeoutExpired:
        raise _ProgramError(f"{names[0]} was stopped after {SECONDS:g} seconds.") from None
    except OSError as error:
        raise _ProgramError(f"{names[0]} could not be run: {error.strerror}.") from None
    if done.returncode:
        raise _RejectedError(f"{names[0]} failed:\n{(done.stdout + done.stderr).decode(errors='replace').strip()}")
    return done.stdout.decode(errors="replace")


def compiler_view(analysis: Analysis) -> Callable[[], Listing]:
    """The compiler is given the preprocessed code, so that it sees unsaved edits and needs no other file."""
    if (compiler := analysis.language.external_compiler) is None:
        return lambda: _plain(f"; No outside compiler is known for {analysis.language.name.upper()}.")
    entry = next((each.function.name for each in analysis.module.entry_points), None)
    code = preprocessed_view(analysis)
    attempts = compiler.arguments(analysis.options, entry, code.text)

    def finish() -> Listing:
        for arguments in attempts:
            try:
                output = _without_source(_run(compiler.programs, arguments, f"{code.text}\n".encode(errors="replace")))
                break
            except _ProgramError as error:
                output = "\n".join(f"; {line}" for line in str(error).splitlines())
                if not isinstance(error, _RejectedError):
                    break
        return _linked(output, code.sources)

    return finish


def _without_source(output: str) -> str:
    """Asking for line numbers also puts the whole text in the listing, and glslang first names its input."""
    text = r'"(?:(?:[^"\\]|\\.)*|.*?\n)"[ \t]*$'
    output = re.sub(
        rf"^(\s*(?:Op)?Source(?:Continued)?\b[^\"\n]*?)\s*{text}", r"\1", output, flags=re.DOTALL | re.MULTILINE
    )
    return output.removeprefix(_INPUT).lstrip("\r\n")


def _linked(output: str, sources: Sequence[Location | None]) -> Listing:
    placed: list[tuple[str, Location | None, bool]] = []
    source = None
    for line in output.splitlines():
        if match := _LINE.match(line):
            number = int(match[match.lastindex or 0])
            source = sources[number - 1] if 0 < number <= len(sources) else None
        if not _DEBUG_ONLY.match(line):
            placed.append((line, source, not _DECLARATION.search(line)))
        if "FunctionEnd" in line or line.startswith((";", "}", "0:")):
            source = None
    return linked_by_steps(placed)


def _plain(text: str) -> Listing:
    lines = text.rstrip().splitlines()
    return Listing(lines, [None] * len(lines))


def metal_view(analysis: Analysis) -> Callable[[], Listing]:
    try:
        module, sources = spirv_with_lines(analysis, _CROSS_VERSION)
    except NoOutputError as error:
        reasons = explanation(analysis, error, "//")
        return lambda: reasons
    entries = [each.function.name for each in analysis.module.entry_points]
    choices = [["--entry", name] for name in entries] if len(entries) > 1 else [[]]

    def finish() -> Listing:
        try:
            texts = [_run(["spirv-cross"], [*_METAL, *each], module) for each in choices]
        except _ProgramError as error:
            return _plain("\n".join(f"// {line}" for line in str(error).splitlines()))
        return _linked("\n".join(texts), sources)

    return finish

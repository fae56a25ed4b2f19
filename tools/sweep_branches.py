"""Measures `check --all-branches` on a set of real shaders.

    python tools/sweep_branches.py FOLDER [--slips N] [--seed N]

FOLDER has a `cases.jsonl`, which gives each shader's `file` and `args`. It is copied, and those options become its
shader-lsp.toml. With no slips, the errors and warnings that `--all-branches` adds to the untouched files are listed,
to be read. Otherwise N slips are planted one at a time: each in a random file that has inactive code, on a random
statement of that code. One is found if its line or the next token's gets a new error or warning.
"""

import argparse
import json
import os
import random
import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from shader_lsp.api.checking import InputChecker, Task
from shader_lsp.api.inputs import workspace_for
from shader_lsp.api.runtime import analysis_runtime
from shader_lsp.api.variants.branches import without_setting
from shader_lsp.ide.inactive_branches import inactive_ranges, is_for_host
from shader_lsp.languages import language_named
from shader_lsp.source.deep_stack import on_deep_stack
from shader_lsp.source.problems import Diagnostic, Severity
from shader_lsp.source.text import Location, SourceFile
from shader_lsp.workspace.branches.directives import Branch, outline_of
from shader_lsp.workspace.files.names import is_shader_name
from shader_lsp.workspace.settings.model import Settings

NOT_CODE = re.compile(r"//[^\r\n]*|/\*.*?\*/|^[ \t]*#(?:\\\r?\n|[^\n])*", re.DOTALL | re.MULTILINE)
STATEMENT = re.compile(r"^[ \t]+(?:return\b|[^=;{}\r\n]*\w[ \]]*[-+*/|&]?=(?!=))([^;{}\r\n]+;)[ \t]*\r?$", re.MULTILINE)
CONDITIONAL = re.compile(r"^[ \t]*#[ \t]*if", re.MULTILINE)
SLIPS = {
    "misspelt name": (r"(?<![\w.])([A-Za-z_]\w)(\w)(\w+)", r"\1\2\2\3"),
    "misspelt member": (r"(?<=[A-Za-z_)\]]\.)([A-Za-z_]\w*)", r"\1j"),
    "lost semicolon": (r";", ""),
    "lost parenthesis": (r"\)", ""),
}
SLIP_CODES = re.compile("syntax|semicolon|undeclared|unknown|swizzle")


class Slip(NamedTuple):
    kind: str
    start: int
    end: int
    text: str


def settings_for(root: Path) -> str:
    """The commonest options are the whole set's, so that headers have them too."""
    parser = argparse.ArgumentParser()
    for name in ("--language", "--target", "--stage", "--entry", "--hlsl-version"):
        parser.add_argument(name)
    parser.add_argument("--enable-16bit-types", action="store_true")
    parser.add_argument("-I", dest="include_dirs", action="append")
    parser.add_argument("-D", dest="defines", action="append", default=[])

    def table(arguments: tuple[str, ...], *left_out: str) -> str:
        given = vars(parser.parse_args(arguments))
        defines = (each.partition("=") for each in given.pop("defines"))
        lines = [f"{key} = {json.dumps(value)}" for key, value in given.items() if value and key not in left_out]
        return "\n".join([*lines, *(f"defines.{name} = {json.dumps(value or '1')}" for name, _, value in defines), ""])

    groups: dict[tuple[str, ...], list[str]] = {}
    for case in map(json.loads, (root / "cases.jsonl").read_text("utf-8").splitlines()):
        groups.setdefault(tuple(case["args"]), []).append(f"/{case['file']}")
    overrides = (f"[[overrides]]\nfiles = {json.dumps(files)}\n{table(each)}" for each, files in groups.items())
    return table(max(groups, key=lambda each: len(groups[each])), "stage", "entry") + "".join(overrides)


class Sweep:
    def __init__(self) -> None:
        self.workspace = workspace = workspace_for(["."])
        paths = [workspace.files.reach(str(each)) for each in sorted(Path().rglob("*")) if each.is_file()]
        self.paths = [each for each in paths if is_shader_name(each) or workspace.includers(each)]
        self.branched = [each for each in self.paths if CONDITIONAL.search(workspace.files.read(each).text)]

    def check(self, path: str, *, all_branches: bool = True) -> list[Diagnostic]:
        return InputChecker(Task(["."], Settings(), all_branches=all_branches), self.workspace).check(path).diagnostics

    def list_reports(self) -> None:
        counts = Counter[str]()
        for path in self.branched:
            found = self.check(path)
            added = [each for each in found if is_report(each) and without_setting(each.message) != each.message]
            added += [each for each in found if each.code == "internal-error"]
            counts.update({each.severity.value for each in added})
            counts["unreached"] += sum(each.code == "unreached-branch" for each in found)
            for each in added:
                print(f"{os.path.relpath(path)}: {shown(each)}", flush=True)
        print(f"{len(self.paths)} files, {len(self.branched)} with conditionals: {dict(counts)}")

    def slips_in(self, path: str) -> Iterator[Slip]:
        """Not in the C++ half of a shared header, which is no shader code."""
        file = self.workspace.files.read(path)
        analysis = self.workspace.analyze(file, Settings())
        code = NOT_CODE.sub(lambda match: re.sub(r"[^\r\n]", " ", match[0]), file.text)
        for region in inactive_ranges(analysis, file):
            for statement in STATEMENT.finditer(code, region.start, region.end):
                if not is_for_host(analysis, Location(file, *statement.span(1))):
                    for kind, (pattern, new) in SLIPS.items():
                        for match in re.compile(pattern).finditer(code, *statement.span(1)):
                            yield Slip(kind, *match.span(), match.expand(new))

    def plant(self, count: int, draw: random.Random) -> None:
        paths, known, found, dead = list(self.branched), dict[str, list[Slip]](), list[bool](), 0
        while paths and len(found) < count:
            path = draw.choice(paths)
            if not (slips := known[path] if path in known else known.setdefault(path, list(self.slips_in(path)))):
                paths.remove(path)
                continue
            kind = draw.choice(sorted({each.kind for each in slips}))
            slips.remove(slip := draw.choice([each for each in slips if each.kind == kind]))
            if self.is_switched_off(path, slip):
                dead += 1
            else:
                found.append(self.is_found(path, slip))
        print(f"found {sum(found)} of {len(found)}; {dead} more fell in code that '#if 0' or '#if 1' switches off")

    def is_switched_off(self, path: str, slip: Slip) -> bool:
        def is_constant(branch: Branch, value: str) -> bool:
            return [each.text for each in branch.directive or ()][2:] == [value]

        file = self.workspace.files.read(path)
        lexer = language_named(self.workspace.plan(file, Settings()).options.language).syntax.lexer
        return any(
            is_constant(each, "0") or any(is_constant(other, "1") for other in each.group[: each.group.index(each)])
            for each in outline_of(file, lexer).branch_at(slip.start).outwards()
        )

    def is_found(self, path: str, slip: Slip) -> bool:
        files = self.workspace.files
        text = files.read(path).text
        files.buffers[path] = file = SourceFile(path, text[: slip.start] + slip.text + text[slip.end :])
        own = [each for each in self.check(path) if each.location.file.path == path]
        del files.buffers[path]
        line = file.line_of(slip.start)
        rest = NOT_CODE.sub(lambda match: " " * len(match[0]), file.text)[file.line_starts[line + 1] :]
        lines = {line, file.line_of(len(file.text) - len(rest.lstrip()))} if slip.text == "" else {line}
        reports = [each for each in own if is_report(each) and each.location.line in lines]
        # A lint that the line had before is no finding.
        hits = [each for each in reports if each.severity is Severity.ERROR or SLIP_CODES.search(each.code)]
        print(
            f"{hits[0].severity.value if hits else 'MISSED'} {os.path.relpath(path)}:{line + 1}: {slip.kind}",
            flush=True,
        )
        if not hits:
            notes = [each for each in own if each.code == "unreached-branch" and each.location.line <= line]
            print(f"    {file.line_text(line).strip()}", *map(shown, [*reports, *notes[-1:]]), sep="\n    ", flush=True)
        return bool(hits)


def is_report(diagnostic: Diagnostic) -> bool:
    return diagnostic.severity in (Severity.ERROR, Severity.WARNING) and diagnostic.code != "include-error"


def shown(diagnostic: Diagnostic) -> str:
    place = diagnostic.location
    return f"{Path(place.file.path).name}:{place.line + 1}: {diagnostic.severity.value}: {diagnostic.message}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--slips", type=int, default=0)
    parser.add_argument("--seed", type=int, default=0)
    options, home = parser.parse_args(), Path.cwd()
    with analysis_runtime(), tempfile.TemporaryDirectory() as scratch:
        root = shutil.copytree(options.folder, Path(scratch, "set"), copy_function=shutil.copyfile)
        for folder in (root, *(each for each in root.rglob("*") if each.is_dir())):
            folder.chmod(0o755)
        (root / "shader-lsp.toml").write_text(settings_for(root), "utf-8")
        os.chdir(root)
        try:
            sweep = Sweep()
            work = partial(sweep.plant, options.slips, random.Random(options.seed))
            on_deep_stack(work if options.slips else sweep.list_reports)
        finally:
            os.chdir(home)


if __name__ == "__main__":
    main()

"""Each runs in a process of its own, as the test run has changed these settings."""

import subprocess
import sys

_PROGRAM = """
import gc, sys
def state(): return sys.getrecursionlimit(), gc.get_threshold(), sys.getswitchinterval(), gc.get_freeze_count()
before = state()
{}
assert state() == before, (state(), before)
"""


def leaves_the_interpreter_alone(code):
    done = subprocess.run([sys.executable, "-c", _PROGRAM.format(code)], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


def test_analysing_changes_no_setting_and_loads_no_back_end():
    leaves_the_interpreter_alone("""
from shader_lsp.api.analyzed_file import analyze
from shader_lsp.ide.diagnostics.codes import all_codes
from shader_lsp.source.text import SourceFile
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.workspace import Workspace
[found] = analyze(Workspace(), SourceFile("a.frag", "void main() { nope; }"), Settings()).diagnostics()
assert {found.code, "missing-main", "unsupported-dialect", "unused-variable"} <= all_codes().keys()
assert "shader_lsp.backend" not in sys.modules
""")


def test_the_runtime_is_restored_after_a_failure():
    leaves_the_interpreter_alone("""
from contextlib import suppress
from shader_lsp.api.runtime import analysis_runtime
with suppress(ValueError), analysis_runtime():
    with analysis_runtime():
        pass
    assert sys.getrecursionlimit() > before[0] and gc.get_threshold() != before[1]
    raise ValueError
""")


def test_a_command_restores_what_it_set(tmp_path):
    (path := tmp_path / "a.frag").write_text("void main() {}")
    leaves_the_interpreter_alone(f"from shader_lsp.cli.main import main\nassert main(['check', {str(path)!r}]) == 0")

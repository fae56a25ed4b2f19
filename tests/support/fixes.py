"""Applies the fixes that a user is offered."""

from shader_lsp.ide.refactoring.fixes.quick_fixes import quick_fixes
from tests.support.snippets import Shader


def fix_of(shader, diagnostic):
    """The text after the diagnostic's preferred fix; None if it has none."""
    offered = quick_fixes(shader.analysis, [diagnostic], diagnostic.location)
    edit = next((each.edit for each in offered if each.is_preferred), None)
    return edit and shader.text[: edit.location.start] + edit.text + shader.text[edit.location.end :]


def check_fix(before, after, code, **options):
    """The source has just this one diagnostic, and its fix gives `after`, which has none. None stands for no fix."""
    shader = Shader(before, **options)
    assert shader.codes == [code], [each.message for each in shader.diagnostics]
    (diagnostic,) = shader.diagnostics
    assert fix_of(shader, diagnostic) == after
    if after is not None:
        shader.set_text(after)
        assert not [each.message for each in shader.diagnostics]
    return diagnostic

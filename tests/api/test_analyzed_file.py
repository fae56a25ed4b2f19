from shader_lsp.api.views import VIEWS
from shader_lsp.source.problems import Coverage
from tests.support.snippets import Shader

BROKEN = "#version 450\nvoid main() { nope; }\n"


def tree_errors(shader):
    return [line for line in VIEWS["tree"](shader.analyzed).lines if line.startswith("ERROR")]


def test_the_tree_lists_the_errors_that_the_user_is_shown():
    assert len(tree_errors(Shader(BROKEN))) == 1
    assert tree_errors(Shader(BROKEN, severities={"undeclared-name": "off"})) == []


def test_the_tree_leaves_out_what_follows_from_a_missing_include():
    shader = Shader('#version 450\n#include "gone.glsl"\nvoid main() { from_there(); }\n')
    assert [line.split()[1] for line in tree_errors(shader)] == ["test.frag:2:"]
    assert shader.analyzed.coverage()[0] is Coverage.PARTLY


def test_the_tree_lists_an_error_of_a_header_once():
    shader = Shader('#include "lib.glsl"\nvoid main() {}\n', files={"lib.glsl": "float f() { return nope; }"})
    assert [line.split()[1] for line in tree_errors(shader)] == ["lib.glsl:1:"]


def test_turning_an_error_off_does_not_let_broken_code_be_lowered():
    shader = Shader(BROKEN, severities={"undeclared-name": "off"})
    assert "There is no code to show" in VIEWS["spirv"](shader.analyzed).text

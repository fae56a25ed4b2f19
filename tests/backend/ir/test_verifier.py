"""Each test breaks a correct program in one way."""

import pytest

from shader_lsp.backend.ir.builder import constant
from shader_lsp.backend.ir.lower import lower
from shader_lsp.backend.ir.model import Instruction, instructions
from shader_lsp.backend.ir.verify import complaints
from shader_lsp.semantics.model.types import DOUBLE, VOID
from tests.support.snippets import open_shader

SOURCE = """
    #version 450
    float half_of(float x) { return x * 0.5; }
    float pick(vec2 v, bool is_first) {
        vec2 both = vec2(v.y, 1.0);
        float chosen = is_first ? half_of(both.x) : mix(v.x, 2.0, v.x < 0.0);
        return -chosen;
    }
"""


@pytest.fixture
def program():
    result = lower(open_shader(SOURCE).analysis)
    assert list(complaints(result)) == []
    return result


def first(program, op):
    return next(each for each in instructions(program.functions[1].body) if each.op == op)


@pytest.mark.parametrize(
    "op", ["negation", "lt", "load", "store", "construct", "select", "if", "exit_if", "ret", "call"]
)
def test_a_wrong_operand(program, op):
    first(program, op).operands[-1] = constant(DOUBLE, 1)
    assert list(complaints(program)) == [f"in pick: '{op}' has operands of the wrong types"]


def test_a_wrong_result(program):
    first(program, "access").type = DOUBLE
    assert "in pick: 'access' has operands of the wrong types" in complaints(program)


def test_a_value_from_inside_a_branch(program):
    first(program, "negation").operands = [first(program, "call")]
    assert list(complaints(program)) == ["in pick: 'negation' uses a value that is not defined before it"]


def test_a_callee_that_comes_later(program):
    program.functions.reverse()
    assert list(complaints(program)) == ["in pick: 'call' uses a value that is not defined before it"]


def test_a_stray_jump(program):
    program.functions[1].body.insert(0, Instruction(VOID, "break", []))
    assert list(complaints(program)) == [
        "in pick: 'break' does not end its block",
        "in pick: 'break' has nothing to leave",
    ]


def test_a_function_with_no_end(program):
    program.functions[1].body.pop()
    assert list(complaints(program)) == ["pick does not end with a terminator"]

"""Where Tint gives up on depth or on a constant. Each figure is Tint's own."""

import pytest

from tests.support.snippets import open_shader


def codes_of(text):
    return open_shader(text, name="test.wgsl").codes


def arrays(element, count):
    return f"alias A0 = {element};" + "".join(f"alias A{each + 1} = array<A{each}, 1>;\n" for each in range(count))


@pytest.mark.parametrize(
    ("make", "most"),
    [
        (lambda n: f"fn f(a: f32) -> f32 {{ return a{' + a' * n}; }}", 512),
        (lambda n: f"fn f(a: f32) -> f32 {{ return {'(' * n}a{')' * n}; }}", 126),
        (lambda n: f"fn f(a: f32) -> f32 {{ return {'abs(' * n}a{')' * n}; }}", 126),
        (lambda n: f"const x = {'(' * n}1{')' * n};", 127),
        (lambda n: arrays("f32", n), 255),
        (lambda n: arrays("mat2x2f", n), 253),
    ],
)
def test_depth(make, most):
    assert (codes_of(make(most)), codes_of(make(most + 1))) == ([], ["limit-exceeded"])


@pytest.mark.parametrize(
    "text",
    [
        "mix(BIG, BIG, 3f)",
        "smoothstep(-BIG, BIG, 0f)",
        "cross(vec3(BIG), vec3(2f))",
        "determinant(mat3x3(BIG, BIG, 0, 2f, 2f, 0, 0, 0, 1))",
        "reflect(vec2(BIG, 0), vec2(1f, 0))",
        "refract(vec2(1f, 0), vec2(1f, 0), 1e30f)",
        "faceForward(vec2(1f), vec2(BIG), vec2(BIG))",
        "BIG % 1e-3f",
        "65504h + 15h",
    ],
)
def test_an_overflow_on_the_way_to_a_result_that_fits(text):
    assert codes_of(f"enable f16; const BIG = 3e38f; const x = {text};") == ["invalid-constant"]


@pytest.mark.parametrize("text", ["f16(0.3)", "0.3h", "3h / 10h", "quantizeToF16(0.3)"])
def test_an_f16_is_rounded_towards_zero(text):
    assert codes_of(f"enable f16; const_assert f32({text}) == 0.2998046875;") == []

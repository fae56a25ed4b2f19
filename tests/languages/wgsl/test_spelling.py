import pytest

from shader_lsp.languages.wgsl.tables.builtins import FUNCTIONS
from shader_lsp.languages.wgsl.types.printer import PRINTER
from tests.support.snippets import check_hover
from tests.support.wgsl import BOUND


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("const $0a = vec2(1, 2) * 3;", "const a: vec2<AbstractInt> = vec2(3, 6)"),
        ("@id(3) override $0a = 1.5;", "@id(3) override a: f32 = 1.5"),
        (f"{BOUND} var<storage> $0a: array<u32>;", f"{BOUND} var<storage, read> a: array<u32>"),
        (f"{BOUND} var $0a: texture_storage_2d<r32float, write>;", "var a: texture_storage_2d<r32float, write>"),
        ("fn f() { var a = 1u; let $0p = &a; }", "let p: ptr<function, u32>"),
        ("alias $0A = mat2x3<f32>;", "alias A = mat2x3f"),
        ("alias A = $0vec3<f32>;", "12 bytes, aligned to 16"),
        ("@fragment fn $0f(@location(0) @interpolate(flat) a: u32) {}", "fn f(@location(0) @interpolate(flat) a: u32)"),
        ("fn f(x: vec2f) { _ = $0mix(x, x, 0.5); }", "fn mix(a: vec2f, b: vec2f, t: f32) -> vec2f"),
        ("fn f() { $0later(); }\n// Comes later.\nfn later() {}", "Comes later."),
    ],
)
def test_hovers(source, expected):
    check_hover(source, expected, name="test.wgsl")


def test_every_built_in_is_documented_and_spelled():
    for name in FUNCTIONS.names:
        assert FUNCTIONS.documentation(name).endswith("."), name
        assert all(PRINTER.function(each).startswith(f"fn {name}(") for each in FUNCTIONS.overloads(name))

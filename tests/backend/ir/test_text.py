import re

import pytest

from shader_lsp.backend.ir.lower import lower
from shader_lsp.backend.ir.verify import complaints
from shader_lsp.ide.views.backend import ir_listing, ir_view, spirv_listing
from tests.support.snippets import open_shader, tidy

COMPUTE = "@compute @workgroup_size(1) fn main()"


def ir_of(source, name="test.wgsl", **options):
    analysis = open_shader(source, name=name, **options).analysis
    assert list(complaints(lower(analysis))) == []
    return ir_listing(analysis).text + "\n"


def operations(source, **options):
    return re.findall(r"^ +(?:%\S+:.* = )?(\w+)(?: |$)", ir_of(source, **options), flags=re.MULTILINE)


def test_a_struct_a_variable_and_a_swizzle():
    source = """
        struct Box { count: u32, corner: vec3i }
        @group(1) @binding(2) var<uniform> box: Box;
        fn flipped() -> vec2i { let flat = box.corner.zx; return flat; }
    """
    assert tidy("""
        Box = struct @align(16) {
          count:u32 @offset(0)
          corner:vec3<i32> @offset(16)
        }

        %box:ptr<uniform, Box> = var @binding_point(1, 2)

        %flipped = func():vec2<i32> {
          %1:ptr<uniform, vec3<i32>> = access %box, 1i
          %2:vec3<i32> = load %1
          %flat:vec2<i32> = swizzle %2, zx
          ret %flat
        }
    """) in ir_of(source)


def test_control_flow_is_structured():
    source = """
        #version 450
        int count(int limit, bool is_odd) {
            for (int i = 0; is_odd && i < limit; i++)
                switch (i) { case 1: case 2: continue; default: return i; }
            return 0;
        }
    """
    assert tidy("""
        %count = func(%limit:i32, %is_odd:bool):i32 {
          %i:ptr<function, i32> = var
          store %i, 0i
          loop {
            body:
              %1:bool = if %is_odd {
                true:
                  %2:i32 = load %i
                  %3:bool = lt %2, %limit
                  exit_if %3
                false:
                  exit_if false
              }
              if %1 {
                false:
                  break
              }
              %4:i32 = load %i
              switch %4 {
                case 1:
                case 2:
                  continue
                case default:
                  %5:i32 = load %i
                  ret %5
              }
            continuing:
              %6:i32 = load %i
              %7:i32 = add %6, 1i
              store %i, %7
          }
          ret 0i
        }
    """) in ir_of(source, name="test.comp")


def test_a_struct_is_listed_once_for_each_layout():
    source = """
        #version 450
        struct Pair { float values[2]; };
        layout(binding = 0, std140) uniform Wide { Pair wide; };
        layout(binding = 1, std430) buffer Tight { Pair tight; };
    """
    assert re.findall(r"values:array<f32, 2> @offset\(0\) @stride\((\d+)\)", ir_of(source, "test.comp")) == ["16", "4"]


def test_names_that_repeat_are_told_apart():
    text = ir_of(f"{COMPUTE} {{ var x = 1; {{ var x = 2f; }} }}")
    assert "%x:ptr<function, i32>" in text
    assert "%x_1:ptr<function, f32>" in text


# A driver may happen to do these things anyway, so running the code cannot prove them.
@pytest.mark.parametrize(
    ("function", "expected"),
    [
        ("fn f(a: u32, b: u32) -> u32 { return a << b; }", "and shl"),
        ("fn f(a: u32) -> u32 { return a << 3; }", "shl"),
        ("fn f(a: u32, b: u32) -> u32 { return a / b; }", "eq select div"),
        ("fn f(a: i32) -> i32 { return a / 2; }", "div"),
        ("fn f(a: i32) -> i32 { return a % 2; }", "div mul sub"),
        ("fn f(a: f32) -> i32 { return i32(a); }", "clamp convert"),
        ("fn f(a: f32) -> f32 { return max(a, 0); }", "maxNumber"),
        ("fn f() { var a: i32; }", "var store"),
    ],
)
def test_what_wgsl_defines_is_spelled_out(function, expected):
    assert operations(function) == [*expected.split(), "ret", "ret"]


def test_glsl_gets_none_of_that():
    source = "#version 450\nint f(int a, float b) { int c; return a / int(max(b, 0.0)) << a; }"
    assert operations(source, name="test.comp") == ["var", "max", "convert", "div", "shl", "ret", "ret"]


def test_hlsl_masks_its_shifts():
    assert "and %b, 31i" in ir_of("int f(int a, int b) { return a << b; }", "test.hlsl")


@pytest.mark.parametrize(
    ("view", "product", "sine", "store"),
    [(ir_listing, "= mul", "= sin", "store %color"), (spirv_listing, "OpFMul", " Sin ", "OpStore %color")],
)
def test_each_line_leads_to_its_source(view, product, sine, store):
    source = """
        #version 450
        #include "twice.glsl"
        #define WAVE(x) sin(x)
        layout(location = 0) out float color;
        void main() {
            color = twice(
                WAVE(gl_FragCoord.x));
        }
    """
    header = "\nfloat twice(float x) { return x * 2.0; }\n"
    source = source.replace("#include", "#extension GL_GOOGLE_include_directive : enable\n        #include")
    listing = view(open_shader(source, files={"twice.glsl": header}).analysis)
    lines = list(zip(listing.text.split("\n"), listing.sources, strict=True))

    def place_of(text):
        (source,) = [source for line, source in lines if text in line]
        return source.file.path[-10:].lstrip("/\\"), source.line

    assert [place_of(each) for each in (product, sine, store)] == [
        ("twice.glsl", 1),
        ("test.frag", 7),
        ("test.frag", 6),
    ]
    start = next(at for at, (line, _) in enumerate(lines) if "func(" in line or "= OpFunction " in line)
    assert all(source for line, source in lines[start:] if line)


def test_a_shader_with_errors_shows_them_in_place_of_code():
    listing = ir_view(open_shader("#version 450\nvoid main() {\n nope;\n}").analysis)
    assert listing.lines == ["// There is no code to show:", "// line 3: 'nope' is not declared"]
    assert listing.sources[1].line == 2

import pytest

from shader_lsp.ide.markup import Code, Prose, quote
from tests.support.snippets import check_hover, hover_text


def in_main(statement):
    return f"#version 450\nconst vec2 K = vec2(1, 2);\nvoid main() {{ vec4 v; mat3x2 m; int i; {statement}; }}"


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("v.$0zyx", "```glsl\nvec3\n```"),
        ("m $0* v.xyz", "```glsl\nvec2\n```"),
        ("m$0[i]", "```glsl\nvec2\n```"),
        ("v.x $0> i", "```glsl\nbool\n```"),
        ("v.x + $01", "```glsl\nint\n```\n\nValue: `1`"),
        ("v.x * (K.y $0/ 8)", "```glsl\nfloat\n```\n\nValue: `0.25`"),
        ("$0K", "```glsl\nconst vec2 K = vec2(1.0, 2.0)\n```"),
        ("v.x + i$0 ", "```glsl\nint i\n```"),
    ],
)
def test_expressions(statement, expected):
    assert hover_text(in_main(statement)) == expected


@pytest.mark.parametrize("statement", ["i + $0 i", "/* $0i */", "$0nope", "$0return"])
def test_nothing_to_say(statement):
    assert hover_text(in_main(statement)) is None


def test_a_built_in_shows_the_chosen_overload_a_line_about_it_and_its_value():
    text = hover_text(in_main("$0length(K * 0)"))
    signature, line, value = text.split("\n\n")
    assert signature.startswith("```glsl\nfloat length(vec2 ")
    assert "length" in line.lower()
    assert value == "Value: `0.0`"


def test_a_function_shows_its_definitions_names_and_its_comment():
    check_hover(
        """
        /**
         * Blends *twice*.
         * Use <b> with care.
         */
        float blend(float, out vec2);
        void main() { vec2 v; $0blend(1.0, v); }
        float blend(float amount, out vec2 rest) { return amount; }
        """,
        "float blend(float amount, out vec2 rest)",
        "Blends \\*twice\\*.  \nUse \\<b\\> with care.",
    )


def test_a_comment_belongs_to_its_own_declaration():
    source = "// The lamp.\nstruct Lamp { float {}power; };\nfloat {}gain; // Louder.\n"
    assert "lamp" not in hover_text(source.replace("{}power", "$0power").replace("{}", ""))
    assert "Louder." in hover_text(source.replace("{}gain", "$0gain").replace("{}", ""))


def test_a_specialization_constant_says_that_its_value_is_a_default():
    check_hover("#version 450\nlayout(constant_id = 1) const int N = 4;\nfloat a[N $0* 2];", "Default value: `8`")


def test_a_macro_shows_its_definition_expansion_and_value():
    check_hover(
        """
        #define SIDE 3
        #define AREA(w) ((w) * SIDE)
        int cells = $0AREA(2);
        """,
        "#define AREA(w) ((w) * SIDE)",
        "Expands to:\n\n```glsl\n((2) * 3)",
        "Type: `int`\n\nValue: `6`",
    )


def test_a_macros_argument_is_hovered_as_code():
    check_hover("#define NEGATE(x) -x\nuniform vec3 v;\nvec2 w = NEGATE(v.$0xy);", "```glsl\nvec2\n```")


BLOCKS = """
    #version 450
    struct Lamp { float power; vec3 color; };
    layout(std140, binding = 0) uniform Scene {
        float time;
        vec3 eye;
        float weights[2];
        Lamp lamps[3];
        layout(offset = 256, row_major) mat2 turn;
    } scene;
    layout(std430, binding = 1) buffer Store { uint count; Lamp stored[]; };
    uniform Old { int mode; };
    void main() { scene.lamps[2].color; }
"""


def hover_on(marked):
    plain = marked.replace("$0", "")
    assert plain in BLOCKS
    return hover_text(BLOCKS.replace(plain, marked, 1))


def test_a_block_shows_its_rule_size_and_table():
    assert hover_on("uniform $0Scene").split("\n\n")[1:] == [
        "Uniform block: **std140**, 288 bytes (200 of padding)",
        """```shader-layout
member       type            offset  size  stride
time         float                0     4
(padding)                         4    12
eye          vec3                16    12
(padding)                        28     4
weights      float[2]            32    32      16
lamps        Lamp[3]             64    96      32
  power      float               64     4
  (padding)                      68    12
  color      vec3                80    12
  (padding)                      92     4
(padding)                       160    96
turn         mat2 row-major     256    32      16
```""",
    ]


def test_an_instance_shows_its_blocks_table():
    assert "Uniform block: **std140**, 288 bytes" in hover_on("{ $0scene.lamps")


def test_a_runtime_array_is_counted_by_the_element():
    assert "16 bytes (12 of padding), then 32 bytes for each element of `stored`" in hover_on("buffer $0Store")


def test_a_shared_layout_is_up_to_the_driver():
    assert "the driver decides" in hover_on("uniform $0Old")
    assert "the driver decides" in hover_on("int $0mode")


@pytest.mark.parametrize(
    ("marked", "facts", "reason"),
    [
        ("vec3 $0eye", "**offset 16**, size 12, alignment 16", "A `vec3` aligns to 16; 12 bytes of padding before it."),
        (
            "$0weights",
            "**offset 32**, size 32, alignment 16, array stride 16",
            "In std140, an array aligns to 16; 4 bytes of padding before it. Each element is followed by 12 bytes",
        ),
        ("$0turn", "**offset 256**, size 32, alignment 16, row stride 16", "Its offset is declared; 96 bytes"),
        ("$0stored", "**offset 16**, size set by the buffer", "aligns to 16"),
    ],
)
def test_a_member_says_where_it_lies_and_why(marked, facts, reason):
    text = hover_on(marked)
    assert facts in text
    assert reason in text


def test_a_structs_member_shows_every_place_but_an_access_shows_its_own():
    declared, accessed = hover_on("vec3 $0color"), hover_on("].$0color")
    assert "As `lamps[0].color` in `Scene` (std140): **offset 80**" in declared
    assert "As `stored[0].color` in `Store` (std430): **offset 32**" in declared
    assert "As `lamps[2].color` in `Scene` (std140): **offset 144**" in accessed
    assert "Store" not in accessed


def test_a_struct_shows_each_rule_that_it_is_used_under():
    text = hover_on("struct $0Lamp")
    assert "In `Scene`: **std140**, 32 bytes" in text
    assert "In `Store`: **std430**, 32 bytes" in text


def test_a_struct_in_no_block_shows_its_members():
    assert hover_text("struct $0S { int a[2]; };") == "```glsl\nstruct S {\n    int a[2];\n}\n```"


def test_a_broken_member_casts_doubt_on_the_offsets():
    check_hover("#version 450\nlayout(std140) uniform U { vec5 a; float $0b; };", "not reliable")


def test_users_text_stays_text():
    assert (
        Prose("# [a](b) `c` _d_ snake_case\n1. x").markdown() == "\\# \\[a\\](b) \\`c\\` \\_d\\_ snake_case  \n1\\. x"
    )
    assert Code("a ``` b").markdown() == "````text\na ``` b\n````"
    assert quote("a`b") == "`` a`b ``"


def test_an_access_into_a_buffer_that_is_a_bare_array():
    source = """
        struct P { a: f32, b: vec3f }
        @group(0) @binding(0) var<storage> all: array<P>;
        fn f() -> vec3f { return all[2].$0b; }
    """
    check_hover(source, "As `all[2].b` in `all` (wgsl): **offset 80**", name="a.wgsl")


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("a.frag", "layout(std1$040) uniform U { float a; };", "a vec3 aligns to 16"),
        ("a.frag", "layout(set = 0, $0binding = 1) uniform sampler2D s;", "the host binds"),
        ("a.frag", "layout(RGBA8$0) uniform image2D i;", "read as 0 to 1"),
        ("a.frag", "layout($0shared) uniform U { float a; };", "The driver chooses"),
        ("a.frag", "void f() { [[$0unroll]] for (;;) {} }", "in place of looping"),
        ("a.comp", "$0shared float a;", "work group"),
        ("a.frag", "#extension GL_EXT_ray_query : $0require", "reports an error"),
        ("a.hlsl", "float4 main() : $0SV_TARGET0 { return 0; }", "render target"),
        ("a.hlsl", "[$0numthreads(1, 1, 1)] void main() {}", "How many threads"),
        ("a.hlsl", "[[vk::$0binding(1)]] Texture2D t;", "descriptor set"),
        ("a.wgsl", "@$0group(0) @binding(0) var s: sampler;", "bind group"),
        ("a.wgsl", "var<$0workgroup> a: f32;", "Shared by"),
        ("a.wgsl", "@group(0) @binding(0) var<storage, read_$0write> a: f32;", "read and write"),
        ("a.wgsl", "@fragment fn f(@builtin($0front_facing) a: bool) {}", "front_facing: bool"),
        ("a.wgsl", "$0override a = 1;", "creates the pipeline"),
    ],
)
def test_a_qualifier_or_attribute_is_explained(name, source, expected):
    check_hover(source, expected, name=name)


def test_a_buffers_variable_shows_its_own_rule_alone():
    source = "struct S { float a[2]; }; StructuredBuffer<S> many; ConstantBuffer<S> $0one;"
    text = hover_text(source, name="a.hlsl")
    assert "Constant buffer" in text
    assert "Structured buffer" not in text

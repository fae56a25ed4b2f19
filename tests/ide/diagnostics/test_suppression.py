"""A clean check means that nothing is hidden: what is withheld is little, and always shows in `checked`."""

import json
import tomllib

import pytest
from lsprotocol import types

EXTENSION = "#version 450\n#extension GL_ACME_glitter : enable\n"
INCLUDE = '#version 450\n#include "gone.glsl"\n'


def entry(folder, *arguments):
    return json.loads(folder.run("check", "--format", "json", *arguments)[1])[0]


def errors(folder, *arguments):
    return [(each["line"], each["code"]) for each in folder.check(*arguments) if each["severity"] == "error"]


def later_errors(folder, name):
    return [code for _, code in errors(folder, name) if code != "missing-include"]


@pytest.mark.parametrize("start", [EXTENSION, INCLUDE])
@pytest.mark.parametrize(
    ("code", "wanted"),
    [
        ("void main() { float x = 1.0 + * 2.0; }", "syntax-error"),
        ("void main() { float x = 1.0; x = sin(x,); }", "syntax-error"),
        ("void main() { float x = unknown(1.0) + / 2.0; }", "syntax-error"),
        ("void main() {\nfloat x = 1.0\nx++; }", "missing-semicolon"),
        ("#error stop\nvoid main() {}", "error-directive"),
        ("#if 1\n#error stop\n#endif\nvoid main() {}", "error-directive"),
        ("void main() { int i = vec3(1); }", "type-mismatch"),
    ],
)
def test_what_nothing_unknown_could_explain_is_reported(folder, start, code, wanted):
    folder.write({"a.frag": f"{start}{code}\n"})
    assert later_errors(folder, "a.frag") == [wanted]


@pytest.mark.parametrize(
    ("code", "under_extension"),
    [
        ("void main() { float x = glitter(gl_GlitterACME); }", []),
        ("glitterACME uniform float x;\nvoid main() {}", []),
        ("#ifndef GL_ACME_glitter\n#error lacking\n#endif\nvoid main() {}", []),
        ("layout(binding = 0) glitterheap Heap { float x; } heap;\nvoid main() { float y = heap.x; }", []),
        ("void main() { float x = colour; }", ["undeclared-name"]),
        ("float f(float x) { return x; }\nvoid main() { f(1.0, 2.0); }", ["no-overload"]),
        ("#ifndef LAMPS\n#error lacking\n#endif\nvoid main() {}", ["error-directive"]),
    ],
)
def test_an_extension_explains_less_than_an_include(folder, code, under_extension):
    folder.write({"a.frag": f"{EXTENSION}{code}\n", "b.frag": f"{INCLUDE}{code}\n"})
    assert later_errors(folder, "a.frag") == under_extension
    assert later_errors(folder, "b.frag") == []
    assert entry(folder, "a.frag")["checked"] == entry(folder, "b.frag")["checked"] == "partly"


def test_a_missing_header_causes_no_cascade_and_hides_no_slip(folder):
    text = """
        #include "gone.hlsl"
        CBUFFER_START(Material)
            float4 tint;
        CBUFFER_END
        DECLARE_TEXTURE(albedo);
        BEGIN_BUFFER(More)
            float gloss;
        };
        struct Varyings {
            float4 position : SV_Position;
            FOG_COORDS(1)
        };
        INLINE float half_of(float x) { return x / 2; }
        float4 main(Varyings input) : SV_Target {
            CLEAR(Varyings, input);
            UNROLL
            for (int i = 0; i < 2; i++) APPLY_FOG(input.fog, i);
            SET_UP(input)
            return tint.xyzq;
        }
        float4 other() { RETURN_DEPTH(1) }
    """
    folder.write({"a.hlsl": text})
    assert errors(folder, "a.hlsl") == [(1, "missing-include"), (19, "invalid-swizzle")]


def test_a_misspelt_required_extension_is_an_error(folder):
    line = "#version 450\n#extension {} : require\nvoid main() {{ int i = nonuniformEXT(1); }}\n"
    folder.write({"a.frag": line.format("GL_EXT_nonuniform_qualifer"), "b.frag": line.format("GL_EXT_gpu_shader9")})
    assert folder.codes("a.frag") == ["misspelt-extension"]
    assert folder.codes("b.frag") == ["unknown-extension"]


def test_three_js_chunks_hide_only_names(folder):
    folder.write({"a.vert": "#include <common>\nvoid main() { gl_Position = modelViewMatrix * vec4(PI + * 2.0); }\n"})
    assert errors(folder, "a.vert") == [(2, "syntax-error")]


def test_a_misspelt_declaration_selects_no_host(folder):
    folder.write({"a.vert": "uniform mat4 viewMatrx;\nvoid main() { gl_Position = viewMatrix[0]; }\n"})
    assert errors(folder, "a.vert") == [(2, "undeclared-name")]


def test_an_inactive_branch_explains_only_what_it_declares(folder):
    header = "#ifdef HOST\nfloat a1, a2, a3, a4, a5;\n// b1\nfloat f(float b2) { float b3; return b2; }\n#endif\n"
    body = "float x = a1 + a2 + a3 + a4 + a5;\nx = b1;\nx = b2;\nx = b3;\nint i = vec2(x);"
    folder.write({"h.glsl": header, "a.frag": f'#version 450\n#include "h.glsl"\nvoid main() {{\n{body}\n}}\n'})
    assert [line for line, _ in errors(folder, "a.frag")] == [4, 5, 6, 7, 8]
    assert entry(folder, "a.frag")["checked"] == "partly"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.frag", "#version 450\n#if 0\n#shader vertex\n#endif\nvoid main() { nope(); }\n"),
        ("a.wgsl", "/* a /* b */\nimport package::c;\n*/\nfn f() { nope(); }\n"),
    ],
)
def test_a_sign_that_no_compiler_sees_makes_no_dialect(folder, name, text):
    folder.write({name: text})
    assert (folder.codes(name), entry(folder, name)["checked"]) == (["undeclared-name"], "fully")


def test_wgsl_with_directives_is_checked_where_it_has_none(folder):
    text = "#ifdef FOG\nconst a: i32 = 1.5;\n#endif\nfn f() -> f32 { return l::s(); }\nfn g() { let b = 1 + / 2; }\n"
    folder.write({"a.wgsl": text})
    assert (errors(folder, "a.wgsl"), entry(folder, "a.wgsl")["checked"]) == ([(5, "syntax-error")], "partly")


def test_a_hole_that_the_host_fills_causes_no_cascade_and_hides_nothing_else(folder):
    folder.write({"a.wgsl": "@compute @workgroup_size({wg})\nfn main() {}\nfn g() { nope(); }\n"})
    assert folder.codes("a.wgsl") == ["not-checked", "undeclared-name"]
    assert entry(folder, "a.wgsl")["checked"] == "partly"
    folder.write({"a.wgsl": "fn g() { let a = 1; if a > 0 {discard} }\n"})
    assert entry(folder, "a.wgsl")["checked"] == "fully"


def test_a_binary_header_gets_one_message(folder):
    folder.write({"a.frag": '#version 450\n#include "a.h"\nvoid main() {}\n', "a.h": b"\0\1@@ abc"})
    (error,) = folder.check("a.frag")
    assert "not text" in error["message"]


def test_a_folder_check_counts_every_shader(folder):
    files = {
        "a.frag": "#version 450\nvoid main() {}\n",
        "b.frag": f"{EXTENSION}void main() {{}}\n",
        "c.slang": "import sky;\n",
        "d.slang": "interface ILight { float3 at(); }\n",
        "e.fs": "void main() { gl_FragColor = vec4(1); }\n",
        "f.fs": "module Program\nlet main = 0\n",
    }
    folder.write(files)
    found = json.loads(folder.run("check", "--format", "json", ".")[1])
    assert [each["checked"] for each in found] == ["fully", "partly", "not", "not", "fully"]
    status, text = folder.run("check", ".")
    assert (status, text.splitlines()[-1]) == (
        0,
        "3 files checked (1 only partly): 0 errors, 1 warning; 2 files not checked",
    )
    assert [folder.run("check", "--strict", name)[0] for name in ("a.frag", "b.frag", "d.slang")] == [0, 1, 1]


def test_turning_the_reason_off_leaves_a_hint(folder):
    folder.write({"a.frag": f"{INCLUDE}void main() {{ lost(); }}\n"})
    found = entry(folder, "--severity", "missing-include=off", "a.frag")
    assert (found["checked"], [each["severity"] for each in found["diagnostics"]]) == ("partly", ["hint"])


def test_a_header_says_when_its_includer_lacks_a_file(folder):
    folder.write({"a.frag": f'{INCLUDE}#include "h.glsl"\nvoid main() {{}}\n', "h.glsl": "void f() { lost(); }\n"})
    found = entry(folder, "--includer", "a.frag", "h.glsl")
    assert (found["checked"], [each["code"] for each in found["diagnostics"]]) == ("partly", ["not-checked"])
    assert "missing include" in folder.context("h.glsl")["reasons"]["checked"]


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_naming_a_header_checks_all_its_includers(folder, jobs):
    shader = '#version 450\n#include "{}"\nvoid main() {{ {}(); }}\n'
    files = {
        "h.glsl": "void kept() {}\n",
        "between.glsl": '#include "h.glsl"\n',
        "a.frag": shader.format("h.glsl", "kept"),
        "b.frag": shader.format("between.glsl", "removed"),
        "c.frag": '#version 450\n#if 0\n#include "h.glsl"\n#endif\nvoid main() { other(); }\n',
    }
    folder.write(files)
    status, text = folder.run("check", "-j", jobs, "--format", "json", "h.glsl")
    found = [(each["path"], [error["line"] for error in each["diagnostics"]]) for each in json.loads(text)]
    assert (status, found) == (1, [("h.glsl", []), ("a.frag", []), ("b.frag", [3])])


GUESSING = {"src/a.frag": '#version 450\n#include "lib/h.glsl"\nvoid main() {}\n', "far/lib/h.glsl": "float x;\n"}


def test_a_guessed_include_is_named(folder):
    folder.write(GUESSING)
    (note,) = folder.check("src/a.frag")
    assert (note["code"], note["severity"], note["line"]) == ("guessed-include", "information", 2)
    assert "../far/lib/h.glsl" in note["message"]
    assert folder.context("src/a.frag")["guessedIncludes"] == [{"name": "lib/h.glsl", "path": "far/lib/h.glsl"}]
    folder.write({"other/lib/h.glsl": "float y;\n"})
    assert [(each["code"], each["severity"]) for each in folder.check("src/a.frag")] == [
        ("ambiguous-include", "warning")
    ]
    assert folder.check("-I", "far", "src/a.frag") == []


async def test_the_action_writes_the_guessed_folder_to_the_settings(editor):
    await editor.start({**GUESSING, "shader-lsp.toml": "# ours\n[defines]\nA = 1\n"})
    await editor.open("src/a.frag")
    (note,) = await editor.expect("src/a.frag", "guessed-include")
    document = types.TextDocumentIdentifier(editor.uri("src/a.frag"))
    request = types.CodeActionParams(document, note.range, types.CodeActionContext([note]))
    (action,) = (
        each for each in await editor.client.text_document_code_action_async(request) if "include_dirs" in each.title
    )
    action = action if action.edit else await editor.client.code_action_resolve_async(action)
    (change,) = action.edit.document_changes
    assert change.text_document.uri == editor.uri("shader-lsp.toml")
    text = change.edits[0].new_text
    assert "# ours" in text
    assert tomllib.loads(text) == {"include_dirs": ["far"], "defines": {"A": 1}}


@pytest.mark.parametrize("end", ["}\n", '#include "end.inc"\n'])
def test_a_header_may_open_a_function_that_another_file_closes(folder, end):
    top = '#version 450\nlayout(location = 0) out vec4 o;\n#include "begin.inc"\n    o = c;\n'
    files = {"begin.inc": "void main() {\n    vec4 c = vec4(1.0);\n", "end.inc": "}\n"}
    folder.write({**files, "a.frag": f"{top}{end}int late = 1.5;\n", "b.frag": top})
    assert folder.codes("a.frag") == ["not-checked", "type-mismatch"]
    assert "unbalanced-brace" in folder.codes("b.frag")
    assert folder.codes("begin.inc", "--includer", "a.frag") == ["not-checked"]

"""What the command line makes of a program of modules: linked text, SPIR-V, layouts and formatting."""

import json
import subprocess

import pytest

from tests.support.modules import OIL, OIL_MAIN, WESL, WESL_MAIN
from tests.support.programs import require_program
from tests.support.snippets import Shader, tidy

PROJECTS = pytest.mark.parametrize(("files", "main"), [(WESL, WESL_MAIN), (OIL, OIL_MAIN)], ids=["wesl", "naga_oil"])


def linked(folder, *arguments):
    status, text = folder.run("preprocessed", *arguments)
    plain = Shader(text, "plain.wgsl")
    assert (status, plain.codes, plain.analysis.linking) == (0, [], None), text
    return text


def test_the_linked_text_has_what_is_used_under_the_flags(folder):
    folder.write({**WESL, **OIL})
    text = linked(folder, WESL_MAIN)
    assert "fn twice(" in text and "= shine(sun, normal)" in text and "spare" not in text and "bias" not in text
    assert "light -= sun.bias" in linked(folder, WESL_MAIN, "-DSHADOWS")
    assert "@group(3)" in linked(folder, OIL_MAIN) and "MATERIAL_BIND_GROUP=3" in linked(folder, OIL_MAIN)
    assert "@group(2)" in linked(folder, OIL_MAIN, "-DMATERIAL_BIND_GROUP=2")


def test_a_setting_that_compiles_is_searched_for(folder):
    text = "@if(A) const X = Y + Z;\n@if(B) const Y = 1;\n@if(C) const Z = 2;\nconst W = X;\n"
    folder.write({"a.wesl": text})
    assert "A, B, C" in linked(folder, "a.wesl")


def test_names_that_clash_are_kept_apart(folder):
    folder.write(
        {
            "a.wesl": "enable f16;\nconst N = 1;\nfn sin(x: f16) -> u32 { return N; }\nconst_assert N == 1;",
            "b.wesl": "enable f16;\nconst N = 2;\nconst M = 3;",
            "main.wesl": """
                const_assert package::b::N == 2;
                fn f() -> f32 {
                    const M = 4;
                    const_assert package::b::M == 3;
                    return sin(f32(package::a::sin(1)));
                }
            """,
        }
    )
    text = linked(folder, "main.wesl")
    assert text.count("enable f16") == 1 and text.count("const_assert") == 3


@PROJECTS
def test_spirv_is_valid(folder, files, main):
    folder.write(files)
    assert folder.run("spirv", main, "-o", "a.spv")[0] == 0
    subprocess.run([require_program("spirv-val"), "--target-env", "vulkan1.3", "a.spv"], check=True)


def test_the_layout_of_an_imported_struct(folder):
    folder.write(WESL)

    def block(*arguments):
        (found,) = json.loads(folder.run("layout", "--format", "json", WESL_MAIN, *arguments)[1])[0]["blocks"]
        return found["name"], found["size"], [(each["name"], each["offset"]) for each in found["members"]]

    assert block() == ("Sun", 16, [("direction", 0), ("power", 12)])
    assert block("-DSHADOWS") == ("Sun", 32, [("direction", 0), ("power", 12), ("bias", 16)])
    assert "pub struct Sun {" in folder.run("layout", "--emit", "rust", WESL_MAIN)[1]


WESL_STYLE = """
    import package::{
        a::{b, c as d},
        e::*,
    };
    @if(FOG) import {super::f, g::h};

    @if(FOG && !RAIN) {
    const DEPTH = 1.0;

    fn fog() -> f32 {
        return e::far(DEPTH);
    }
    } @else {
    var image: texture_storage_2d<##FORMAT##, write>;
    }
"""
OIL_STYLE = """
    #import a::{b,c}
    #import a::{
        d::{e, f},
        g,
    }

    struct Particle {
        {{ATTRIBUTES}}
        age: f32,
    }

    fn f() -> u32 {
    #ifdef FOG
        return #{SIZE}u + #COUNT + 2 * {{LIFE}};
    #endif
        {{UPDATE}}
        return 0u;
    }
"""


@pytest.mark.parametrize(("name", "text"), [("a.wesl", WESL_STYLE), ("a.wgsl", OIL_STYLE)])
def test_formatting(folder, name, text):
    lines = (line if line.startswith("#") else line.lstrip().replace(", ", ",") for line in tidy(text).split("\n"))
    folder.write({name: "\n".join(lines).replace(" + ", "+")})
    assert folder.run("format", name)[0] == 0
    assert (folder.root / name).read_text() == tidy(text)


def test_a_block_of_declarations_stays_indented_if_it_is(folder):
    folder.write({"a.wesl": "@if(FOG) {\n    fn f() {\n    return;\n    }\n\nconst A = 1;\n}\n"})
    folder.run("format", "a.wesl")
    wanted = "@if(FOG) {\n    fn f() {\n        return;\n    }\n\n    const A = 1;\n}\n"
    assert (folder.root / "a.wesl").read_text() == wanted

"""The Python interface, as a program meets it. NumPy does not load under Wine, so dtypes are tested in ide/layout."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import shader_lsp
from shader_lsp.cli.main import main

LIT = """#version 450
struct Lamp { vec3 color; float range; };
layout(std140, binding = 0) uniform Camera { mat3 turn; vec3 eye; float lambda; float weights[2]; Lamp lamps[LAMPS]; };
layout(std430, binding = 1) buffer Trail { uint count; vec2 points[]; };
void main() {}
"""


@pytest.fixture
def lit(tmp_path):
    (path := tmp_path / "lit.frag").write_text(LIT)
    return path


def test_blocks_are_as_in_the_json(lit, capsys):
    def as_data(member):
        facts = {name: getattr(member, name) for name in ("name", "type", "offset", "size", "align")}
        strides = {"arrayStride": member.array_stride, "matrixStride": member.matrix_stride}
        return (
            facts | {key: each for key, each in strides.items() if each} | {"members": [*map(as_data, member.members)]}
        )

    shader = shader_lsp.load(lit, defines={"LAMPS": 4})
    main(["layout", str(lit), "-DLAMPS=4", "--format", "json"])
    expected = json.loads(capsys.readouterr().out)[0]["blocks"]
    assert (shader.diagnostics, shader.checked, shader.language) == ([], "fully", "glsl")
    assert [(name, each.size, each.rule, [*map(as_data, each.members)]) for name, each in shader.blocks.items()] == [
        (each["name"], each["size"], each["rule"], each["members"]) for each in expected
    ]


def test_the_project_file_applies_and_keywords_win(lit):
    lit.with_name("shader-lsp.toml").write_text("defines = { LAMPS = 2 }\n")
    assert shader_lsp.load(lit).blocks["Camera"].size == 128
    assert shader_lsp.load(str(lit), defines={"LAMPS": 3}).blocks["Camera"].size == 144
    assert shader_lsp.loads(LIT, path=lit.with_name("unsaved.frag")).blocks["Camera"].size == 128


def test_a_struct_with_two_layouts_goes_by_its_buffers():
    source = "struct S { float a[2]; float b; }; ConstantBuffer<S> one; StructuredBuffer<S> many;"
    blocks = shader_lsp.loads(source, language="hlsl", target="d3d").blocks
    assert {name: each.members[1].offset for name, each in blocks.items()} == {"one": 20, "many": 8}


def test_errors_are_diagnostics_until_spirv_is_wanted():
    shader = shader_lsp.loads("\ufefffn f() {\r\n  let a = nope;\r\n}", language="wgsl")
    [found] = shader.diagnostics
    assert (found.line, found.column, found.end_column, found.severity, found.code) == (
        2,
        11,
        15,
        "error",
        "undeclared-name",
    )
    with pytest.raises(shader_lsp.ShaderError, match=r"shader-text:2:11: error: .*nope") as raised:
        shader.spirv()
    assert pickle.loads(pickle.dumps(raised.value)).diagnostics == [found]


def test_spirv_is_what_the_command_writes(lit, tmp_path):
    main(["spirv", str(lit), "-DLAMPS=4", "-o", str(tmp_path / "lit.spv")])
    assert shader_lsp.load(lit, defines={"LAMPS": 4}).spirv() == (tmp_path / "lit.spv").read_bytes()


def test_includes_are_found_and_named(tmp_path):
    (tmp_path / "lib.hlsli").write_text("float f() { return nope; }")
    found, _ = shader_lsp.loads('#include "lib.hlsli"', language="hlsl", include_dirs=[tmp_path]).diagnostics
    assert Path(found.path).samefile(tmp_path / "lib.hlsli")


def test_format(tmp_path):
    rough = "void main() {\r\nint a=1;\r\n}\r\n"
    assert shader_lsp.format(rough, language="glsl", indent=2) == "void main() {\r\n  int a = 1;\r\n}\r\n"
    (tmp_path / ".editorconfig").write_text("[*]\nindent_style = tab\n")
    result = shader_lsp.format(f"\ufeff{rough}", path=tmp_path / "a.frag", braces="next-line")
    assert result == "\ufeffvoid main()\r\n{\r\n\tint a = 1;\r\n}\r\n"


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: shader_lsp.load("missing.frag"), FileNotFoundError, "missing.frag"),
        (lambda: shader_lsp.loads("", define={}), TypeError, "did you mean 'defines'"),
        (lambda: shader_lsp.loads("", language="cobol"), ValueError, "'language' cannot be 'cobol'"),
        (lambda: shader_lsp.loads("", severities={"nope": "off"}), ValueError, "no diagnostic code 'nope'"),
        (lambda: shader_lsp.format("hello"), shader_lsp.ShaderError, "set the language"),
        (lambda: shader_lsp.format("", language="glsl", indent=0), ValueError, "'indent' cannot be 0"),
        (lambda: shader_lsp.loads(b""), TypeError, "must be a str"),
        (lambda: shader_lsp.loads("hello"), shader_lsp.ShaderError, "language"),
    ],
)
def test_a_wrong_call_is_explained(call, error, message):
    with pytest.raises(error, match=message):
        call()


def in_a_new_process(code, folder=None):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False, cwd=folder)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_importing_loads_nothing_else():
    code = "import sys; before = set(sys.modules); import shader_lsp; print(*set(sys.modules) - before)"
    assert in_a_new_process(code).split() == ["shader_lsp"]


def test_calls_from_many_threads_leave_the_process_as_it_was():
    in_a_new_process("""
import decimal, gc, logging, os, signal, sys, threading, warnings
from concurrent.futures import ThreadPoolExecutor

def state():
    threading.stack_size(stack := threading.stack_size())
    return (
        sys.getrecursionlimit(), sys.getswitchinterval(), sys.get_int_max_str_digits(), stack, sys.excepthook,
        gc.get_threshold(), gc.isenabled(), gc.get_freeze_count(), list(warnings.filters), list(sys.path), os.getcwd(),
        logging.root.level, list(logging.root.handlers), logging.getLogger("shader_lsp").level, dict(os.environ),
        signal.getsignal(signal.SIGINT), repr(decimal.getcontext()), threading.active_count(),
    )

def work(number):
    deep = "1.0" + " + x" * 400
    text = f"@group(0) @binding(0) var<storage> a: array<f32, {number}>; fn f(x: f32) -> f32 {{ return {deep}; }}"
    shader = shader_lsp.loads(text + "@compute @workgroup_size(1) fn main() { _ = f(a[0]); }", language="wgsl")
    assert shader_lsp.format("var a:f32;", language="wgsl").startswith("var a: f32;")
    return shader.diagnostics, shader.blocks["a"].size, shader.spirv()[:4]

sys.setrecursionlimit(500)
threading.stack_size(1 << 20)
before = state()
import shader_lsp
with ThreadPoolExecutor(4) as pool:
    assert list(pool.map(work, range(1, 7))) == [([], 4 * each, b"\\x03\\x02\\x23\\x07") for each in range(1, 7)]
assert state() == before, (state(), before)
assert not {"numpy", "pygls"} & set(sys.modules)
""")

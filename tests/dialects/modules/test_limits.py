import cProfile
import pstats

import pytest

from shader_lsp.source import limits
from tests.support.snippets import Shader

OIL = "#define_import_path a\n"
DEEP, MANY = limits.IMPORT_NESTING + 1, limits.CONDITIONS_PER_BRANCH + 1


def each(pattern, count):
    return "".join(pattern.replace("$", str(index)) for index in range(count))


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.wesl", f"import {'a::' * DEEP}b;", "more than 64 deep"),
        ("a.wesl", f"import {'{' * 5000}", "more than 64 deep"),
        ("a.wgsl", f"{OIL}#import {'a::{' * 5000}", "more than 64 deep"),
        ("a.wesl", f"@if({'(' * 5000}A{')' * 5000}) const A = 1;", "more than 64 deep"),
        ("a.wesl", "@if(A) const A = 1;\n" + each("@elif(A$) const A = 1;\n", MANY), "over 256 conditions"),
        ("a.wgsl", OIL + each("#ifdef A$\n", MANY) + "#endif\n" * MANY, "over 256 conditions"),
        ("a.wgsl", OIL + "fn f() {\n" + each("#if A == $\n_ = 1;\n#endif\n", 201) + "}", "over 200 settings"),
    ],
    ids=range(7),
)
def test_past_a_limit_the_file_says_so(folder, name, text, words):
    folder.write({name: text})
    messages = [found["message"] for found in folder.check(name)]
    assert any(words in message for message in messages) and len(messages) < 5, messages[:5]


def test_re_exports_in_a_circle_end(folder):
    folder.write(
        {
            "a.wesl": "@publish import package::b::X;\n" * 2,
            "b.wesl": "@publish import package::a::X;\n" * 2,
            "main.wesl": "const A = package::a::X;",
        }
    )
    assert folder.codes("main.wesl") == ["missing-item"]


GROWING = {
    "flags in a function": lambda n: {"a.wesl": "fn f() {\n" + each("@if(F$) let a$ = 1;\n_ = a$;\n", n) + "}"},
    "flagged globals": lambda n: {"a.wesl": each("@if(F$) const A$ = 1;\n@else const A$ = 2;\nconst B$ = A$;\n", n)},
    "blocks": lambda n: {"a.wesl": "fn f() {\n" + each("@if(F$) { let a$ = 1; }\n", n) + "}"},
    "one line": lambda n: {"a.wesl": each("@if(F$) const A$ = 1; ", n)},
    "branches": lambda n: {"a.wgsl": OIL + "fn f() {\n" + each("#ifdef F$\nlet a$ = 1;\n#endif\n", n) + "}"},
    "errors": lambda n: {"a.wesl": "fn f() {\n" + each("@if(A) let a$: bool = 1;\n", n) + "}"},
    "imports": lambda n: {
        "a.wesl": each("import package::b::A$;\n", n) + each("const B$ = A$;\n", n),
        "b.wesl": each("const A$ = 1;\n", n),
    },
    "one import": lambda n: {"a.wesl": "import package::b::{\n" + each("A$,\n", n) + "};", "b.wesl": "\n"},
    "unused": lambda n: {
        "a.wgsl": OIL + "#import a::{\n" + each("A$ as B$,\n", n) + "}\n" + each("const A$ = 1;\n", n)
    },
    "a chain of modules": lambda n: {
        "a.wesl": "const A = package::m0::A;",
        **{f"m{index}.wesl": f"const A = package::m{index + 1}::A;" for index in range(n)},
        f"m{n}.wesl": "const A = 1;",
    },
}


@pytest.mark.parametrize("shape", GROWING)
def test_the_work_grows_no_faster_than_the_input(folder, shape):
    def calls(count):
        files = {f"{count}/{name}": text for name, text in GROWING[shape](count).items()}
        folder.write(files)
        name, text = next(iter(files.items()))
        with cProfile.Profile() as profile:  # it sees only this thread, which the command line would leave
            assert "internal-error" not in Shader(text, str(folder.root / name)).codes
        return pstats.Stats(profile).total_calls

    calls(2)
    assert calls(160) < 4.5 * calls(40)

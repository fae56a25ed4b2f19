"""Typing in host code, and the edits that we offer there."""

import os
import random

import pytest

from shader_lsp.source.source_map import PieceKind
from shader_lsp.workspace.embedding import HostCutter, cutter, scan
from shader_lsp.workspace.embedding.hosts import host_of
from tests.support.hosts import SAMPLES, cut
from tests.support.snippets import tidy

ROUNDS = int(os.environ.get("SHADER_LSP_FUZZ_ROUNDS", "80"))
TYPED = [*"ab1 ;{}()\n\\`'\"$%#/*,+", "${", "{{", '"""', ')"', "\\n", "</script>", "\r\n", "%d", "é", "\udc80"]


def summary(container):
    programs = [(each, each.text.text(), each.text.map().pieces) for each in container.programs]
    return programs, [(each.message, each.location.start) for each in container.diagnostics]


def fresh(name, text):
    cutter._scans.pop((f"fresh/{name}", HostCutter(host_of(name))), None)
    return cut(f"fresh/{name}", text)


@pytest.mark.parametrize("name", SAMPLES)
def test_after_any_edits_the_programs_are_those_of_a_fresh_scan(name):
    chance = random.Random(name)
    for _ in range(ROUNDS // 3):
        text = tidy(SAMPLES[name])
        container = cut(name, text)
        for _ in range(8):
            pieces = [piece for each in container.programs for piece in each.text.map().pieces]
            piece = chance.choice(pieces) if pieces and chance.random() < 0.8 else None
            start = chance.randint(*(piece[2:4] if piece else (0, len(text))))
            typed = chance.choice(TYPED if chance.random() < 0.5 else "ab ;")
            text = text[:start] + typed * chance.randint(0, 1) + text[start + chance.choice((0, 0, 1, 3)) :]
            container = cut(name, text)
            assert summary(container) == summary(fresh(name, text)), text
            for program in container.programs:
                own = program.text.text()
                for each in program.text.map().pieces:
                    assert 0 <= each.document_start <= each.document_end <= len(text), text
                    if each.kind is PieceKind.VERBATIM:
                        assert own[each.start : each.end] == text[each.document_start : each.document_end], text


@pytest.fixture
def lexed(monkeypatch):
    texts, lex = [], scan.lex
    monkeypatch.setattr(scan, "lex", lambda host, text, base: texts.append(text) or lex(host, text, base))
    return texts


@pytest.mark.parametrize("name", SAMPLES)
def test_typing_in_a_shader_does_not_lex_the_host_again(name, lexed):
    text = tidy(SAMPLES[name])
    last = cut(name, text).programs[-1].text
    offset = last.map().to_document(last.text().rindex(";"), len(last.text())).start + 1
    lexed.clear()
    for at, letter in enumerate("f(a[1]) * 2.0;", offset):
        text = text[:at] + letter + text[at:]
        assert cut(name, text).programs
    assert not lexed


def test_typing_among_many_literals_drafts_none_of_them_again(monkeypatch):
    lines = "".join(f'"uniform float a{n} ;\\n"\n' for n in range(20))
    text = f'auto a = "#version 330\\n" {lines};\nauto b = "#version 330\\n" {lines};'
    cut("a.cpp", text)
    monkeypatch.setattr(scan, "Drafter", None)
    for name in ("a3 ", "a7 "):
        text = text.replace(name, "renamed ", 1)
        first, second = cut("a.cpp", text).programs
    assert first.text.text().count("renamed") == 2
    assert second.text.map().to_document(0, 8).start == text.rindex("#version")


def test_a_file_with_no_sign_of_a_shader_is_not_lexed(lexed):
    assert not cut("a.cpp", 'glm::vec3 a; auto b = load("sky.glsl"); int main() {}').programs
    assert not cut("a.js", "// Loads the GLSL.\nimport glsl from 'vite-plugin-glsl';").programs
    assert not cut("a.cpp", 'using namespace glm;\nvec3 a; mat4 b;\nauto c = load("sky");').programs
    assert not lexed


@pytest.mark.parametrize("prefix", ["", "r", "f", "rf"])
@pytest.mark.parametrize("quote", ["'", '"', "'''", '"""'])
def test_python_reads_back_what_we_write(prefix, quote):
    before, after = f"# language=glsl\na = {prefix}{quote}x;", f"y;{quote}"
    container, chance, written = cut("a.py", before + after), random.Random(quote), 0
    for _ in range(100):
        text = "".join(chance.choices("a{}'\"\\\n%", k=chance.randint(1, 4)))
        if (escaped := container.written(text, len(before))) is not None:
            written += 1
            exec(before + escaped + after, names := {})
            assert names["a"] == f"x;{text}y;"
    assert written > 20


@pytest.mark.parametrize(
    ("name", "text", "new", "written"),
    [
        ("a.js", "glsl`a;|`", "`${b}\\\n", "\\`\\${b}\\\\\n"),
        ("a.js", "glsl`a;$|`", "{b}", None),
        ("a.js", "/* glsl */ 'a;|'", "'\r\n", "\\'\\n"),
        ("a.js", "/* glsl */ String.raw`a;|`", "`", None),
        ("a.c", 'printf(/* glsl */ "a;|%d", b);', '#include "c"\n7 % 2', '#include \\"c\\"\\n7 %% 2'),
        ("a.c", 'f(/* glsl */ "a;\\x20|");', "a", None),
        ("a.cpp", 'f(/* glsl */ R"(a;|)");', 'f("x")\n', 'f("x")\n'),
        ("a.cpp", 'f(/* glsl */ R"(a;|)");', ')"', None),
        ("a.rs", 'format!(/* wgsl */ r"a;|");', "{}", "{{}}"),
        ("a.rs", 'f(/* wgsl */ r"a;|");', '"', None),
        ("a.html", '<script type="x-shader/x-vertex">a;|</script>', "// </SCRIPT>", None),
        ("a.js", "glsl`a;`|;", "b", None),
    ],
)
def test_new_text_is_escaped_or_refused(name, text, new, written):
    assert cut(name, text.replace("|", "")).written(new, text.index("|")) == written

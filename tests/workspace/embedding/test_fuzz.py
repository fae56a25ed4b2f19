"""No damage to host code makes the product fail, and no shape of it makes the work grow faster than the text."""

import cProfile
import os
import pstats
import random

import pytest

from shader_lsp.api.inputs import outcomes
from shader_lsp.workspace.settings.model import Settings
from tests.support.hosts import SAMPLES, cut
from tests.support.mutations import mutated
from tests.support.snippets import tidy

ROUNDS = int(os.environ.get("SHADER_LSP_FUZZ_ROUNDS", "80")) // 2
NOISE = ["`", "${", "{{", "}}", '"""', 'R"(', 'r#"', "%s", "+", ".join(", ".format(", "\\u{", "\\N{", "<script>", "{0}"]
TEXTS = {
    **{name: tidy(text) for name, text in SAMPLES.items()},
    "sized.wgsl": "struct A {\n {members}\n}\nvar<private> a: array<vec{n}f, ${n}>;\n{more}\nconst b = N * {{ n }};",
}


@pytest.mark.parametrize("name", TEXTS)
def test_damaged_files_are_answered(tmp_path, name):
    chance, path, faulty = random.Random(name), tmp_path / name, 0
    for _ in range(ROUNDS):
        text = mutated(TEXTS[name], chance, chance.choice([*TEXTS.values()])).replace("\0", "")
        at = chance.randrange(len(text))
        path.write_bytes((text := text[:at] + chance.choice(NOISE) * chance.randint(0, 1) + text[at:]).encode())
        (outcome,) = outcomes([str(path)], Settings(defines={"n": "2", "N": "1"}))
        assert not [each.message for each in outcome.diagnostics if each.code == "internal-error"], text
        for place in (each.location for each in outcome.diagnostics if not each.included_at):
            assert place.file.text == text and 0 <= place.start <= place.end <= len(text), text
        faulty += bool(outcome.diagnostics)
    assert faulty > ROUNDS / 4


SHADER = '"void main() { gl_Position = vec4(1); }"'


@pytest.mark.parametrize(
    ("name", "before", "repeated", "after"),
    [
        ("a.js", f"f({SHADER},", '"a;",\n', ")"),
        ("a.js", f"f({{ b: {SHADER},", 'a: "a;",\n', "})"),
        ("a.js", f"s = {SHADER}", '.replace("a", "b;")\n', ""),
        ("a.js", "", f"function f() {{ const s = {SHADER}; use(s); }}\n", ""),
        ("a.js", "glsl`", "${a};\n", "`"),
        ("a.py", "", f"s = {SHADER}\nuse(s)\n", ""),
        ("a.c", f"printf({SHADER},", '"a;",\n', ");"),
        ("a.c", f"s = {SHADER}", ' A "a;"\n', ";"),
        ("a.html", f"<script>s = {SHADER}</script>", "<script>a</script>\n", ""),
    ],
)
def test_the_work_grows_as_the_file_does(name, before, repeated, after):
    def calls(count):
        profile = cProfile.Profile()
        assert profile.runcall(cut, f"{count}/{name}", before + repeated * count + after).programs
        return pstats.Stats(profile).total_calls

    calls(1)
    assert calls(120) < 4.5 * calls(30)

"""Random edits to a project of modules. SHADER_LSP_FUZZ_ROUNDS makes the runs longer."""

import os
import random

import pytest

from shader_lsp.api.views import VIEWS
from shader_lsp.ide.completion.candidates import completions
from shader_lsp.ide.diagnostics.collect import diagnostics
from shader_lsp.ide.hover.describe import hover
from shader_lsp.ide.navigation.goto import definition
from shader_lsp.ide.refactoring.fixes.quick_fixes import quick_fixes
from shader_lsp.languages.wgsl.modules import checking
from shader_lsp.languages.wgsl.modules.program import Program
from tests.support.edits import check_random_edits, observed
from tests.support.modules import OIL, OIL_MAIN, WESL, WESL_MAIN
from tests.support.mutations import mutated
from tests.support.snippets import Shader, tidy

ROUNDS = int(os.environ.get("SHADER_LSP_FUZZ_ROUNDS", "80"))
WESL_PIECES = [
    "@if(FOG)",
    "@if(!FOG) {",
    "@elif(A || B)",
    "@else",
    "}",
    "import ",
    "::",
    "super::",
    " as ",
    "::*",
    "{{A}}",
]
WESL_PIECES += ["import package::main::main;", "@publish import package::util::SCALE;", "const C = constants::C;"]
OIL_PIECES = ["#ifdef FOG", "#if A == 1", "#else", "#else ifdef B", "#endif", "#import ", "::", "#{A}", "#A", "{{A}}"]
OIL_PIECES += ['#import "shaders/main.wgsl"::{', "#define A 1", "#define_import_path a::b", "##A##", "override "]
PROJECTS = [(WESL, WESL_MAIN, WESL_PIECES), (OIL, OIL_MAIN, OIL_PIECES)]


def shaders_of(folder, files):
    """They are on disk for the dialect to find, and then edited as buffers."""
    folder.write(files)
    return {str(folder.root / name): tidy(text) for name, text in files.items() if name.endswith("sl")}


@pytest.mark.parametrize("seed", range(ROUNDS // 20))
@pytest.mark.parametrize(("files", "main", "pieces"), PROJECTS, ids=["wesl", "naga_oil"])
def test_edits_give_what_a_fresh_analysis_does(folder, files, main, pieces, seed):
    check_random_edits(seed, str(folder.root / main), shaders_of(folder, files), pieces)


@pytest.mark.parametrize(("files", "main", "pieces"), PROJECTS, ids=["wesl", "naga_oil"])
def test_mutated_modules_are_answered(folder, files, main, pieces):
    texts, main, rng, faulty = shaders_of(folder, files), str(folder.root / main), random.Random(1), 0
    shader, donor = Shader(texts[main], main, texts, lints=True), "".join(f"{each}\n" for each in pieces)
    for _ in range(ROUNDS):
        name = rng.choice([main, main, *texts])
        text = mutated(texts[name], rng, donor)
        shader.write(name, text)
        shader.set_text(text if name == main else texts[main])
        found = diagnostics(shader.analysis, hints=True)
        assert not [each.message for each in found if each.code == "internal-error"], text
        assert all(0 <= at.start <= at.end <= len(at.file.text) for at in (each.location for each in found)), text
        for view in VIEWS.values():
            listing = view(shader.analyzed)
            assert len(listing.lines) == len(listing.sources) and "shader-lsp failed" not in listing.text, text
        for feature in (hover, definition, completions) * 2:
            feature(shader.analysis, rng.randrange(len(shader.text) + 1))
        for each in found[:2]:
            quick_fixes(shader.analysis, found, each.location)
        shader.write(name, texts[name])
        faulty += bool(found)
    assert faulty > ROUNDS / 4


@pytest.mark.parametrize(
    ("files", "main", "old", "new", "function"),
    [(WESL, WESL_MAIN, "vec2f(0.5)", "vec2f(0.6)", "main"), (OIL, OIL_MAIN, "= 1.0", "= 0.5", "fragment")],
)
def test_an_edit_in_a_body_rechecks_that_function_alone(folder, monkeypatch, files, main, old, new, function):
    texts, main = shaders_of(folder, files), str(folder.root / main)
    shader = Shader(texts[main], main, texts)
    assert shader.codes == []
    checked, check = [], checking._check_item
    monkeypatch.setattr(checking, "_check_item", lambda item, *more: checked.append(item) or check(item, *more))
    shader.replace(old, new)
    assert shader.codes == []
    assert {name for item in checked for name in item.state.declared} == {function}


def test_other_settings_are_tried_again_only_if_an_edit_bears_on_them(folder, monkeypatch):
    texts, main = shaders_of(folder, OIL), str(folder.root / OIL_MAIN)
    shader = Shader(texts[main].replace("    return color", "    let a = 1.0;\n    return color"), main, texts)
    assert shader.codes == []
    checks, check = [], Program.check
    monkeypatch.setattr(Program, "check", lambda *given, **more: checks.append(1) or check(*given, **more))
    shader.replace("let a = 1.0", "let b = color.x")
    assert (shader.codes, len(checks)) == ([], 1)
    shader.replace("color.a = 1.0", "color.a = 0.5")
    assert (shader.codes, len(checks)) == ([], 3)  # the usual setting, and the one that keeps this branch
    shader.replace("var color", "let color")
    assert shader.codes == ["not-assignable"] * 2


@pytest.mark.parametrize("before", ["import package::util::spare;", "fn spare() {}"])
def test_a_collision_keeps_its_places_when_the_functions_are_edited(folder, before):
    texts, main = shaders_of(folder, WESL), str(folder.root / WESL_MAIN)
    shader = Shader(f"{before}\nfn spare() {{ }}\n", main, texts)
    for old, new in [("{ }", "{ _ = 1; }"), ("\n", " \n")]:
        assert shader.codes == ["redeclared-name"]
        shader.replace(old, new)
        assert observed(shader, []) == observed(Shader(shader.text, main, texts), [])


def test_an_edit_in_a_modules_body_rechecks_nothing_of_its_importer(folder):
    texts, main, util = shaders_of(folder, WESL), str(folder.root / WESL_MAIN), str(folder.root / "shaders/util.wgsl")
    shader = Shader(texts[main], main, texts)
    shader.write(util, texts[util].replace("x * SCALE", "SCALE * x"))
    shader.set_text(texts[main])
    assert shader.rechecked == ["package::util::twice"]

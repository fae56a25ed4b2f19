import json

import pytest

from shader_lsp.ide.pipelines import neighbours
from shader_lsp.semantics.analyzer import Analyzer
from shader_lsp.workspace.planning.planner import Planner

STAGES = ("vert", "frag")
TOML = "shader-lsp.toml"
AXES = 'axes = { SAMPLES = [1, 2, 4] }\nflags = ["HDR", "FOG"]\n'
MANY = [f"F{each}" for each in range(12)]


def shader(condition, *more):
    return f"#version 450\n#if {condition}\nint a = typo;\n#endif\n" + "".join(more)


def reading(names):
    return "".join(f"#ifdef {each}\nint of{each};\n#endif\n" for each in names)


def notes(found):
    return [(each["code"], *(note["message"] for note in each.get("related", ()))) for each in found]


def count_calls(monkeypatch, owner, name):
    calls, real = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *arguments: calls.append(1) or real(*arguments))
    return calls


def test_axes_and_flags_multiply_out(folder):
    folder.write({TOML: AXES + "[variants.low]\n[variants.high]", "a.frag": shader("0")})
    names = folder.context("a.frag")["variants"]
    assert (len(names), names[0], names[-1]) == (24, "low+SAMPLES=1+no-HDR+no-FOG", "high+SAMPLES=4+HDR+FOG")


@pytest.mark.parametrize(
    ("condition", "note"),
    [
        ("defined(HDR)", "with HDR defined"),
        ("!defined(HDR)", "with HDR undefined"),
        ("SAMPLES == 1", "with SAMPLES=1"),
        ("SAMPLES == 4 && defined(FOG)", "with SAMPLES=4 and FOG defined"),
        ("SAMPLES > 1", "with SAMPLES=2, and in 4 other variants"),
    ],
)
def test_a_fault_is_reported_once_with_its_smallest_setting(folder, condition, note):
    folder.write({TOML: AXES, "a.frag": shader(condition)})
    assert notes(folder.check("a.frag")) == [("undeclared-name", note)]


def test_a_fault_whose_message_quotes_the_value_is_still_one(folder):
    folder.write({TOML: AXES, "a.frag": "#version 450\nfloat w[SAMPLES];\nvoid main() { w[7] = 1.0; }\n"})
    (found,) = folder.check("a.frag")
    assert "related" not in found


def test_a_named_variant_is_part_of_the_setting(folder):
    variants = "[variants.low]\ndefines = { Q = 0 }\n[variants.high]\ndefines = { Q = 1, FOG = 1 }"
    folder.write({TOML: AXES + variants, "a.frag": shader("Q && defined(HDR)")})
    assert notes(folder.check("a.frag")) == [("undeclared-name", "in the variant 'high' with HDR defined")]
    assert "high+SAMPLES=1+HDR" in folder.context("a.frag")["variants"]


def test_options_and_overrides_pin_a_macro(folder):
    override = '[[overrides]]\nfiles = ["b.frag"]\nundefines = ["HDR"]\nflags = ["MORE"]'
    folder.write({TOML: AXES + override, "a.frag": shader("defined(HDR)"), "b.frag": shader("defined(HDR)")})
    assert folder.codes("b.frag") == folder.codes("a.frag", "--variant", "no-HDR") == []
    assert folder.context("b.frag")["variant"] == "SAMPLES=1+no-FOG+no-MORE"
    assert notes(folder.check("a.frag", "-DHDR")) == [("undeclared-name",)]
    assert notes(folder.check("a.frag", "--variant", "FOG+SAMPLES=2")) == [("undeclared-name", "with HDR defined")]


def test_a_combination_that_ends_in_an_error_directive_is_ruled_out(folder):
    guard = "#if defined(HDR) && defined(FOG)\n#error pick one\n#endif\n"
    folder.write({TOML: AXES, "a.frag": shader("defined(HDR) && defined(FOG)", guard), "b.frag": "#error always\n"})
    assert (folder.codes("a.frag"), folder.codes("b.frag")) == ([], ["error-directive"])


def test_past_the_limit_every_pair_is_checked_and_the_user_is_told(folder):
    folder.write({TOML: f"flags = {MANY}", "a.frag": shader("defined(F3) && !defined(F9)", reading(MANY))})
    (entry,) = json.loads(folder.run("check", "--format", "json", "a.frag")[1])
    told, fault = entry["diagnostics"]
    assert (entry["checked"], told["code"]) == ("partly", "sampled-variants")
    assert "4,096 combinations" in told["message"]
    assert fault["related"][0]["message"].startswith("with F3 defined and F9 undefined")


def test_pairs_are_not_lost_with_a_combination_that_is_ruled_out(folder):
    guard = "#if defined(F0) || defined(F1) && defined(F2)\n#error no\n#endif\n"
    pairs = [(first, second) for first in range(2, 12) for second in range(first + 1, 12)]
    slips = "".join(f"#if defined(F{a}) && defined(F{b})\nint v{a}_{b} = typo;\n#endif\n" for a, b in pairs)
    folder.write({TOML: f"flags = {MANY}", "a.frag": "#version 450\n" + guard + slips})
    assert folder.codes("a.frag") == ["sampled-variants"] + ["undeclared-name"] * len(pairs)


def test_all_combinations_are_checked_of_the_few_macros_that_a_file_reads(folder):
    folder.write({TOML: f"flags = {MANY}", "a.frag": shader("F1 && F4 && !F5 && F7 && F11")})
    note = "with F1 defined, F4 defined, F5 undefined, F7 defined and F11 defined"
    assert notes(folder.check("a.frag")) == [("undeclared-name", note)]
    assert folder.codes("a.frag", "--variant", "F1+F4+F7+F11+no-F5+F0+F2") == ["undeclared-name"]


def test_variants_that_differ_in_unread_macros_share_an_analysis(folder, monkeypatch):
    analyses = count_calls(monkeypatch, Analyzer, "analyze")
    folder.write({TOML: AXES, "a.comp": shader("defined(HDR)")})
    assert folder.codes("a.comp") == ["undeclared-name"]
    assert len(analyses) == 2


def test_a_macro_that_only_another_macro_names_is_not_taken_for_unread(folder):
    pasted = "#version 450\n#define JOIN(a, b) a##b\n#if JOIN(SAM, PLES) == 4\nint a = typo;\n#endif\n"
    folder.write({TOML: AXES, "a.frag": pasted})
    assert notes(folder.check("a.frag")) == [("undeclared-name", "with SAMPLES=4")]


def test_planning_is_linear_in_variants(folder, monkeypatch):
    plans = count_calls(monkeypatch, Planner, "plan")
    variants = "".join(f"variants.v{each} = {{ defines = {{ N = {each} }} }}\n" for each in range(40))
    text = "#version 450\nconst int n = N;\nvoid main() {}\n"
    folder.write({TOML: variants, "a.vert": text, "a.frag": text})
    assert folder.codes("a.frag") == []
    assert len(plans) <= 4 * 40


def test_a_folder_is_searched_for_stages_once_and_not_for_each_file(folder, monkeypatch):
    looks = count_calls(monkeypatch, neighbours, "_go_betweens")
    folder.write({f"s{each}.{stage}": "#version 450\nvoid main() {}\n" for each in range(10) for stage in STAGES})
    assert (folder.check("-j1", "."), len(looks)) == ([], 1)


def test_stages_are_compared_under_the_same_macros(folder):
    def stage(way, macro):
        return f"#version 450\n#ifdef {macro}\nlayout(location = 0) {way} vec2 uv;\n#endif\nvoid main() {{ USE }}\n"

    use = "\n#ifdef HDR\ngl_FragDepth = uv.x;\n#endif\n"
    files = {"a.vert": stage("out", "HDR").replace("USE", ""), "a.frag": stage("in", "HDR").replace("USE", use)}
    folder.write({TOML: AXES, **files, "b.vert": files["a.vert"].replace("HDR", "FOG"), "b.frag": files["a.frag"]})
    assert folder.check("a.frag") == []
    assert folder.codes("b.frag") == ["unfed-input"]
    assert notes(folder.check("b.frag"))[0][-1] == "with HDR defined and FOG undefined"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("axes = { A = [] }", "at least one value"),
        ("axes = { A = 1 }", "'axes.A' cannot be 1"),
        ("axes = { 'A B' = [1] }", "not the name of a macro"),
        ("flags = 'HDR'", "a list of strings"),
        ("flags = ['A=1']", "not the name of a macro"),
        (f"axes = {{ A = {[*range(200)]}, B = {[*range(200)]} }}", "over 256 values"),
        ("flags = ['HDR']\nvariant = 'HRD'", "no variant 'HRD'"),
    ],
)
def test_wrong_axes_are_named(folder, text, message):
    folder.write({TOML: text, "a.frag": shader("0")})
    (found,) = folder.check("a.frag")
    assert (found["code"], message in found["message"]) == ("invalid-setting", True)

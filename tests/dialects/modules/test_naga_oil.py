import json

import pytest

from tests.support.modules import CRATES, OIL, OIL_MAIN, check_marked

PALETTE = {"game/src/palette.wgsl": "#define_import_path game::palette\nconst RED = 1.0;\nconst BLUE = 2.0;\n"}


def check(folder, text, files=(), *arguments):
    return check_marked(folder, OIL_MAIN, text, {**OIL, **PALETTE, **dict(files)}, *arguments)


def test_the_project_is_clean(folder):
    folder.write(OIL)
    entries = json.loads(folder.run("check", "--format", "json", "game")[1])
    assert [(each["checked"], each["diagnostics"]) for each in entries] == [("fully", [])] * 2


@pytest.mark.parametrize(
    ("imports", "name"),
    [
        ("#import game::palette::RED", "RED"),
        ("#import game::palette::RED as ROSE;", "ROSE"),
        ("#import game::palette", "palette::RED"),
        ("#import game::palette as P", "P::RED"),
        ("#import game::palette BLUE, RED", "RED"),
        ("#import game::{\n  palette::{RED}, // warm\n  palette,\n}", "RED"),
        ("#import bevy_render::maths::TAU, game::palette::RED", "RED"),
        ("  # import game::palette::RED", "RED"),
        ("", "game::palette::RED"),
        ('#import "shaders/waves.wgsl" as sea', "sea::wave(1.0)"),
        ('#import "shaders/waves.wgsl"::wave', "wave(1.0)"),
        ('#import "embedded://game/palette.wgsl"::RED', "RED"),
    ],
)
def test_forms_of_import(folder, imports, name):
    check(
        folder, f"{imports}\nfn f() -> f32 {{ return {name}; }}\nfn g() -> bool {{ return {name}; }} //! type-mismatch"
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("#import game::palete::RED //! missing-module\nconst A = RED;", "did you mean 'palette'?"),
        ('#import "shaders/wave.wgsl"::A //! missing-module\nconst B = A;', "shaders/waves.wgsl"),
        ("#import bevy_pbr::io::Older //! missing-item\nalias A = Older;", "declares no 'Older'"),
        ("#ifdef A //! unbalanced-conditional\n", "no '#endif'"),
        ("#endif //! unbalanced-conditional\n", "no '#if'"),
        ("#if A //! invalid-condition\n#endif", "compares a flag"),
        ("#ifdef A\n#elif B //! invalid-directive\n#endif", "write '#else if'"),
        ("#improt game::palette //! invalid-directive", "did you mean 'import'?"),
    ],
)
def test_messages(folder, text, words):
    assert words in check(folder, text)[0]["message"]


def test_only_what_is_wrong_under_every_setting_is_reported(folder):
    text = """
        #import bevy_pbr::io::Surface
        #if QUALITY > 1
        fn f(in: Surface, samples: u32) -> vec4f {
        #else
        fn f(in: Surface) -> vec4f {
        #endif
            let count = samples;
            let wrong: bool = in.color; //! type-mismatch
            return in.color + in.colour; //! unknown-member
        }
    """
    check(folder, text)


def test_a_branch_that_bevy_may_never_take_gets_warnings(folder):
    (found,) = check(folder, "#ifdef ODD\nconst A = nope; //! undeclared-name\n#endif")
    assert found["severity"] == "warning" and "ODD" in found["message"]
    assert [each["severity"] for each in folder.check(OIL_MAIN, "-DODD")] == ["error"]


def test_substitutions(folder):
    text = "const A: u32 = #{{SIZE}}u + #SIZE;{}\nconst_assert A == 6;{}"
    check(folder, text.format(" //! unknown-value", ""))
    check(folder, text.format("", ""), (), "-DSIZE=3")
    check(folder, text.format("", " //! assertion-failed"), (), "-DSIZE=4")
    check(folder, "#define SIZE 4\n" + text.format("", " //! assertion-failed"))


def test_a_template_is_checked_around_its_holes(folder):
    text = """
        #import game::palette::RED
        struct Particle {
            age: f32,
            {{ATTRIBUTES}} //! not-checked
        }
        fn f(particle: Particle) -> f32 {
            let early = nope; //! undeclared-name
            let life = {{LIFE}} * 2.0; //! unknown-value
            {{UPDATE}}
            let wrong: bool = particle.age; //! type-mismatch
            _ = is_alive && particle.size > 0.0;
        }
    """
    check(folder, text)
    module = {"game/src/made.wgsl": "#define_import_path game::made\n{{TYPES}}\nfn f(a: Made) {}\n"}
    check(folder, "#import game::made::{Made, f} //! unknown-value\nfn g(a: Made) { f(a); }", module)


def test_a_hole_in_an_import_is_only_a_syntax_error(folder):
    folder.write({**OIL, OIL_MAIN: "#import bevy_pbr::io::{\n{{NAMES}}\n}\n"})
    assert folder.codes(OIL_MAIN) == ["syntax-error"]


def test_overriding_functions_and_imported_entry_points(folder):
    base = """
        #define_import_path game::base
        virtual fn glow() -> f32 { return 1.0; }
        @fragment fn fragment() -> @location(0) vec4f { return vec4f(glow()); }
    """
    text = """
        #import game::base
        override fn base::glow() -> f32 { return base::glow() * 2.0; }
        @fragment fn fragment() -> @location(0) vec4f { return base::fragment(); }
    """
    check(folder, text, {"game/src/base.wgsl": base})


TAU = "#import bevy_render::maths::TAU\nconst A: bool = TAU; //! type-mismatch"
RENDER = {
    "Cargo.toml": '[package]\nname = "bevy_render"\n',
    "src/maths.wgsl": "#define_import_path bevy_render::maths\nconst TAU = 6.28;\n",
    "src/maths.wesl": "const TAU = 6.28;\n",
}


@pytest.mark.parametrize(("name", "text"), [("a.wgsl", TAU), ("a.wesl", TAU[1:].replace("TAU\n", "TAU;\n"))])
@pytest.mark.parametrize(
    ("home", "files"),
    [
        ("game/crates/render", {"game/Cargo.toml": '[workspace]\n[dependencies]\nbevy = "1"\n'}),
        ("fork", {"game/Cargo.toml": '[dependencies]\nbevy_render = { path = "../fork" }\n'}),
        (f"{CRATES}/bevy_render-0.19.1", {each: OIL[each] for each in OIL if each.endswith(("ok", "toml", "lock"))}),
        (
            "cargo/git/checkouts/bevy-1a2b/abcdef0/crates/bevy_render",
            {
                "game/Cargo.toml": '[dependencies]\nbevy = { git = "elsewhere" }\n',
                "game/Cargo.lock": '[[package]]\nname = "bevy_render"\nsource = "git+elsewhere#abcdef0123"\n',
                "cargo/git/checkouts/bevy-1a2b/abcdef0/.cargo-ok": "",
            },
        ),
    ],
)
def test_where_bevy_is_found(folder, name, text, home, files):
    check_marked(folder, f"game/assets/{name}", text, {**files, **{f"{home}/{each}": RENDER[each] for each in RENDER}})


def test_bevy_that_is_not_on_this_machine_gets_one_warning(folder):
    text = """
        #import bevy_pbr::{io::Surface, lighting} //! missing-module
        fn f(in: Surface) -> bool { return lighting::shade(in) && nope; } //! undeclared-name
    """
    found = check_marked(folder, OIL_MAIN, text, {"game/Cargo.toml": OIL["game/Cargo.toml"]})
    assert found[0]["severity"] == "warning" and "cargo fetch" in found[0]["message"]

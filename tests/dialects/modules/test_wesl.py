import json

import pytest

from tests.support.modules import WESL, WESL_MAIN, check_marked

USE = "fn f() -> f32 {{ return {}; }}"
ONE = "const ONE = 1.0;\n"


def check(folder, text, files=(), *arguments):
    return check_marked(folder, WESL_MAIN, text, {**WESL, **dict(files)}, *arguments)


def test_the_project_is_clean(folder):
    folder.write(WESL)
    entries = json.loads(folder.run("check", "--format", "json", ".")[1])
    assert [(each["checked"], each["diagnostics"]) for each in entries] == [("fully", [])] * 3


@pytest.mark.parametrize(
    ("imports", "name"),
    [
        ("import package::util::twice;", "twice"),
        ("import super::util::twice as double;", "double"),
        ("import package::util;", "util::twice"),
        ("import package::{util as u, lights::{sun::{Sun,}}};", "u::twice"),
        ("import {package::util::twice, super::util::SCALE};", "twice"),
        ("import package :: /* which */ util\n::twice;", "twice"),
        ("import package::util::*;", "twice"),
        ("", "package::util::twice"),
        ("", "super::util::twice"),
    ],
)
def test_forms_of_import(folder, imports, name):
    check(folder, f"{imports}\n{USE.format(f'{name}(1.0)')}\nfn g() {{ _ = {name}(1u); }} //! type-mismatch")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("import package::utl::twice; //! missing-module\nconst_assert twice;", "did you mean 'util'?"),
        ("import package::util::twise; //! missing-item\nconst_assert twise;", "did you mean 'twice'?"),
        ("import package::lights::sun::twice; //! missing-item\nconst_assert twice;", "it only imports that"),
        ("import super::super::util::SCALE; //! missing-module\nconst A = SCALE;", "leads out of the package"),
        ("const A = package::util; //! missing-item", "is a module"),
        ("import package::util::SCALE;\nconst SCALE = 1; //! redeclared-name", "already imported"),
        ("import package::util::SCALE //! missing-semicolon\nconst A = SCALE;", "after the import"),
        ("import package::util::{SCALE twice}; //! syntax-error", "expected ',' or '}'"),
        ("const A = 1;\nimport package::util; //! syntax-error", "before all declarations"),
        ("const A = SCALE; //! undeclared-name", "'SCALE' is not declared"),
        ("@else const A = 1; //! invalid-condition", "must come right after"),
        ("@if(A == 1) const A = 1; //! invalid-condition", "only flags"),
        ("const A = 1 + @if(B) 2; //! invalid-condition", "a whole declaration"),
        ("@if(A) { //! unbalanced-brace\nconst B = 1;\n", "never closed"),
        ("@tset fn f() {} //! invalid-attribute", "no attribute 'tset'"),
    ],
)
def test_messages(folder, text, words):
    assert words in check(folder, text)[0]["message"]


def test_a_missing_module_gets_one_message_and_the_rest_is_checked(folder):
    text = """
        import package::gone::{Thing, make, SIZE}; //! missing-module
        fn f(thing: Thing) -> f32 {
            let made = make(thing.size + SIZE);
            let flag: bool = 1.0; //! type-mismatch
            return made.x + make(nope); //! undeclared-name
        }
    """
    check(folder, text)
    assert json.loads(folder.run("check", "--format", "json", WESL_MAIN)[1])[0]["checked"] == "partly"


def test_modules_may_import_each_other_but_declarations_may_not(folder):
    other = {"shaders/other.wesl": "import package::main::A;\nconst B = A + 1;\nconst C = 2;\n"}
    check(folder, "import package::other::{B, C};\nconst A = C;\nconst_assert B == 3;", other)
    folder.write({WESL_MAIN: "import package::other::B;\nconst A = B;\n"})
    assert folder.codes(WESL_MAIN) == ["cyclic-declaration"] * 2  # the other module imports this one


def test_one_name_in_two_modules_is_two_things(folder):
    text = """
        struct Sun { direction: vec3f, power: f32 }
        fn f() -> f32 { return package::lights::sun::shine(Sun(), vec3f()); } //! type-mismatch
    """
    assert "different modules" in check(folder, text)[0]["message"]


def test_an_error_in_another_module_shows_only_if_it_is_used(folder):
    bad = {"shaders/bad.wesl": "fn good() {}\nfn bad() -> f32 { return true; }\n"}
    check(folder, "fn f() { package::bad::good(); }", bad)
    folder.write({WESL_MAIN: "import package::bad::bad;\nfn f() { _ = bad(); }"})
    found = {(each["path"], each["line"], each["code"]) for each in folder.check(WESL_MAIN)}
    assert found == {(WESL_MAIN, 1, "include-error"), ("shaders/bad.wesl", 2, "type-mismatch")}


def test_only_what_is_wrong_under_every_setting_is_reported(folder):
    text = """
        @if(WIDE) alias Index = u32;
        @else alias Index = i32;
        @if(DEBUG) var<private> steps: u32;
        fn f(@if(BIAS) bias: f32, at: Index) -> u32 {
            steps += 1;
            @if(BIAS) _ = bias;
            @if(!BIAS) _ = bias; //! undeclared-name
            @if(DEBUG && BIAS) steps = 1.5; //! type-mismatch
            let flag: bool = at; //! type-mismatch
            return at;
        }
    """
    check(folder, text)


def test_a_function_twice_in_a_branch(folder):
    check(folder, "@if(A) fn f() { _ = 1; }\n@if(A) fn f() { _ = 1; } //! redeclared-name")


def test_an_unknown_value_under_one_setting_excuses_no_error_under_another(folder):
    text = """
        fn f() {
            @if(GIVEN) let a = constants::A; //! unknown-value
            @else let a = vec2f();
            _ = a.z; //! invalid-swizzle
        }
    """
    check(folder, text)


def test_defines_and_variants_settle_flags(folder):
    text = "@if(FOG) const DEPTH = 1.0;\nconst A = DEPTH;"
    check(folder, text)
    check(folder, text, (), "-DFOG")
    check(folder, text + " //! undeclared-name", (), "-DFOG=false")
    check(folder, text + " //! undeclared-name", (), "-UFOG")
    (found,) = check(folder, text + " //! undeclared-name", {"shader-lsp.toml": 'format = 1\nflags = ["FOG"]\n'})
    assert "FOG" in json.dumps(found)


def test_the_hosts_constants(folder):
    text = "var<private> lamps: array<f32, constants::LAMPS>;{}\nfn f() {{ lamps[4] = 1.0; }}{}"
    check(folder, text.format(" //! unknown-value", ""))
    check(folder, text.format("", ""), (), "-DLAMPS=5")
    folder.write({WESL_MAIN: text.format("", "")})
    assert [each["line"] for each in folder.check(WESL_MAIN, "-DLAMPS=4")] == [2]


def test_the_attributes_of_wesls_tools(folder):
    check(folder, "@buffer var<storage, read_write> results: array<f32, 2>;\n@test fn adds() { results[0] = 1.0; }")


@pytest.mark.parametrize(
    ("name", "path", "files"),
    [
        ("a/b.wesl", "package::c::ONE", {"a/c.wesl": ONE}),
        ("a/b/c.wesl", "package::d::ONE", {"a/d.wesl": ONE, "package.json": "{}"}),
        ("gpu/a/b.wesl", "package::c::ONE", {"gpu/c.wesl": ONE, "wesl.toml": '[package]\nroot = "./gpu"\n'}),
        ("a/b.wesl", "package::ONE", {"a/package.wesl": ONE}),
        ("a/b.wesl", "package::c::ONE", {"a/c.wesl": ONE, "a/c.wgsl": ""}),
        ("shaders/a.wesl", "my_lib::b::ONE", {"shaders/b.wesl": ONE, "package.json": '{"name": "my-lib"}'}),
        (
            "src/a/b.wesl",
            "package::c::ONE",
            {"src/a/c.wesl": ONE, "wesl.toml": 'root = "src"', "Cargo.toml": "", "build.rs": 'Wesl::new("src/a")'},
        ),
        (
            "app/shaders/a.wesl",
            "fog::b::ONE",
            {
                "app/wesl.toml": '[dependencies]\nfog = { path = "../mist" }\n',
                "mist/wesl.toml": "",
                "mist/shaders/b.wesl": ONE,
            },
        ),
        (
            "a.wgsl",
            "acme__fog::b::ONE",
            {
                "package.json": '{"dependencies": {"@acme/fog": "1", "wesl": "1"}}',
                "node_modules/@acme/fog/package.json": '{"exports": "./dist/weslBundle.js"}',
                "node_modules/@acme/fog/dist/weslBundle.js": "export const weslBundle = { modules: {"
                '"b.wesl": "import package::c;\\nconst ONE = c::ONE;", "./c.wgsl": `const ONE = 1.0;` } };',
            },
        ),
        (
            "a.wesl",
            "fog::b::ONE",
            {
                "package.json": '{"devDependencies": {"fog": "1"}}',
                "node_modules/fog/wesl.toml": 'root = "."',
                "node_modules/fog/b.wesl": ONE,
            },
        ),
    ],
)
def test_where_modules_are_found(folder, name, path, files):
    check_marked(folder, name, f"const A: f32 = {path};\nconst B: bool = {path}; //! type-mismatch", files)


def test_a_library_that_is_not_installed_is_no_error(folder):
    files = {"package.json": '{"dependencies": {"fog": "1"}}'}
    (found,) = check_marked(folder, "a.wesl", "import fog::{a, b}; //! missing-module\nconst C = a + b;", files)
    assert found["severity"] == "warning" and "npm install" in found["message"]


@pytest.mark.parametrize("name", ["wesl.toml", "package.json", "Cargo.toml", "Cargo.lock", "build.rs"])
@pytest.mark.parametrize("text", [b"[[", b"\xff\0", b"[]", b"package = 3\ndependencies = [1]\nroot = 2\ntarget = 1"])
def test_a_malformed_manifest_leaves_the_shaders_checked(folder, name, text):
    check(folder, "const A: bool = package::util::SCALE; //! type-mismatch", {"Cargo.toml": "", name: text})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(folder, encoding):
    folder.write({**WESL, "wesl.toml": 'root = "gpu"\n', "gpu/a/b.wesl": "const B: bool = package::c::ONE;\n"})
    folder.write({"gpu/c.wesl": f"// é\n{ONE}", "gpu/a/c.wesl": "const ONE = true;"})
    for path in (each for each in folder.root.rglob("*") if each.is_file()):
        path.write_bytes(path.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    assert folder.codes("shaders/main.wesl", "gpu/a/b.wesl") == ["type-mismatch"]


def test_naming_a_module_checks_its_importers(folder):
    broken = WESL["shaders/util.wgsl"].replace("fn twice", "fn doubled")
    stranger = "import package::lights::lamp;\n// Nothing from util.\nconst A = lamp::ONE + missing;\n"
    folder.write({**WESL, "shaders/util.wgsl": broken, "shaders/b.wesl": stranger, "shaders/lights/lamp.wesl": ONE})
    status, output = folder.run("check", "--format", "json", "shaders/util.wgsl")[:2]
    failing = {each["path"].replace("\\", "/") for each in json.loads(output) if each["diagnostics"]}
    assert status == 1 and "shaders/lights/sun.wesl" in failing and "shaders/b.wesl" not in failing

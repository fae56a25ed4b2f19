"""Every feature inside the strings of host code."""

import pytest

from tests.server.raw_editor import CAPABLE, RawEditor, about, at, change, command, hover, lines

PUSHES_SETTINGS = {**CAPABLE, "workspace": {**CAPABLE["workspace"], "configuration": False}}
SHADER = """#version 330
layout(std140) uniform Scene { float gain; vec3 tint; };
out vec4 colour;
float scaled(float value, float by) { return value * by; }
void main() {
    colour = vec4(tint, scaled(gain, 2.0)) * vec4(1.0, 0.5, 0.0, 1.0);
}"""
HOSTS = {
    "app.js": ("javascript", f"const other = 1; // 🙂\nconst fs = `{SHADER}`;\n"),
    "app.py": ("python", 'other = 1\nfs = f"""' + SHADER.replace("{", "{{").replace("}", "}}") + '"""\n'),
    "app.rs": ("rust", f'const other: u8 = 1;\nconst FS: &str = r#"{SHADER}"#;\n'),
    "app.cpp": (
        "cpp",
        "int other;\nauto fs =\n" + "\n".join(f'    "{line}\\n"' for line in SHADER.splitlines()) + ";\n",
    ),
    "app.html": ("html", f'<p>other</p>\n<script type="x-shader/x-fragment">\n{SHADER}\n</script>\n'),
}


@pytest.fixture(scope="module")
def server():
    with RawEditor() as editor:
        editor.start(capabilities=CAPABLE)
        yield editor


class Open:
    def __init__(self, server, path, language, text):
        path.write_bytes(text.encode())
        self.server, self.text, self.uri, self._version = server, text, server.open(path, language), 0

    def place(self, word, after=0):
        """Of the last occurrence."""
        before = self.text[: self.text.rindex(word) + after].split("\n")
        return len(before) - 1, len(before[-1])

    def ask(self, method, word, after=0, **params):
        return self.server.result(at(method, self.uri, *self.place(word, after), **params))

    def spelt(self, extent):
        return self.text[self._offset(extent["start"]) : self._offset(extent["end"])]

    def type(self, text):
        self.text, self._version = text, self._version + 1
        self.server.send(change(self.uri, self._version, text))

    def edited(self, edit):
        (document,), text = edit["documentChanges"], self.text
        for each in sorted(document["edits"], key=lambda each: -self._offset(each["range"]["start"])):
            start, end = map(self._offset, (each["range"]["start"], each["range"]["end"]))
            text = text[:start] + each["newText"] + text[end:]
        return text

    def fixes(self, word):
        cursor = dict(zip(("line", "character"), self.place(word), strict=True))
        request = about("codeAction", self.uri, range={"start": cursor, "end": cursor}, context={"diagnostics": []})
        return [each for each in self.server.result(request) or () if "edit" in each and each["kind"] == "quickfix"]

    def _offset(self, position):
        return sum(map(len, self.text.splitlines(keepends=True)[: position["line"]])) + position["character"]


@pytest.fixture(params=HOSTS)
def host(request, server, tmp_path):
    return Open(server, tmp_path / request.param, *HOSTS[request.param])


def test_reading(host):
    hovered = host.ask("hover", "tint")
    assert "offset 16" in hovered["contents"]["value"]
    assert host.spelt(hovered["range"]) == "tint"
    (found,) = host.ask("definition", "scaled(gain")
    assert (found["uri"], found["range"]["start"]["line"]) == (host.uri, host.place("float scaled")[0])
    uses = host.ask("references", "gain", context={"includeDeclaration": True})
    assert [host.spelt(each["range"]) for each in uses] == ["gain"] * 2
    assert [host.spelt(each["range"]) for each in host.ask("documentHighlight", "colour")] == ["colour"] * 2
    helped = host.ask("signatureHelp", "2.0")
    assert (helped["signatures"][0]["label"], helped["activeParameter"]) == ("float scaled(float value, float by)", 1)
    hints = host.server.result(about("inlayHint", host.uri, range=lines(0, 20)))
    assert any(each["label"].startswith("offset 16") for each in hints)
    (swatch,) = host.server.result(about("documentColor", host.uri))
    assert "1.0, 0.5, 0.0, 1.0" in host.spelt(swatch["range"])


def test_views(host):
    (block,) = host.server.result(command("layoutPicture", uri=host.uri))["blocks"]
    assert block["name"] == "Scene"
    for name, word in {"tree": "scaled", "ir": "scaled", "spirv": "OpEntryPoint", "layout": "tint"}.items():
        assert word in host.server.result(command("view", uri=host.uri, view=name))["text"]
    sources = host.server.result(command("view", uri=host.uri, view="tree"))["sources"]
    assert {"uri": host.uri, "line": host.place("colour =")[0]} in sources


def test_writing(host):
    host.server.expect(host.uri)
    assert host.edited(host.ask("rename", "gain", newName="level")) == host.text.replace("gain", "level")
    sound = host.text
    host.type(sound.replace("(tint,", "(tnit,"))
    host.server.expect(host.uri, "undeclared-name")
    assert sound in map(host.edited, (each["edit"] for each in host.fixes("tnit")))
    host.type(sound.replace("(tint,", "(tint.,"))
    offered = host.ask("completion", "tint.", 5)
    assert "xyz" in [each["label"] for each in (offered["items"] if isinstance(offered, dict) else offered)]
    host.type(sound)
    host.server.expect(host.uri)


def test_the_rest_is_left_to_the_hosts_server(host):
    line, character = host.place("other")
    options = {"tabSize": 4, "insertSpaces": True}
    for request in (
        hover(host.uri, line, character),
        *(
            at(each, host.uri, line, character)
            for each in ("completion", "definition", "signatureHelp", "prepareRename")
        ),
        about("formatting", host.uri, options=options),
        about("rangeFormatting", host.uri, range=lines(0, 20), options=options),
        *(about(each, host.uri) for each in ("documentSymbol", "foldingRange", "semanticTokens/full")),
    ):
        assert not host.server.result(request), request


def test_a_string_becomes_a_shader_as_it_is_typed(server, tmp_path):
    host = Open(server, tmp_path / "a.ts", "typescript", "const a = 1;\n")
    host.type("const a = /* glsl */ `float x = 1.0 + * 2.0;`;\n")
    server.expect(host.uri, "syntax-error")
    host.type("const a = /* css */ `float x = 1.0 + * 2.0;`;\n")
    server.expect(host.uri)


def test_a_fix_that_adds_a_line_is_escaped(server, tmp_path):
    source = "@fragment fn shade() { let a = 1h; }"
    host = Open(server, tmp_path / "a.js", "javascript", f"const code = '{source}';\n")
    (fix,) = (each for each in host.fixes("1h") if "f16" in each["title"])
    assert host.edited(fix["edit"]) == f"const code = 'enable f16;\\n{source}';\n"


def test_a_rename_reaches_every_shader_that_shares_a_piece(server, tmp_path):
    text = """const common = `float lit() { return 1.0; }`;
const a = `#version 330\\n${common} void main() { gl_Position = vec4(lit()); }`;
const b = `#version 330\\n${common} void main() { gl_FragDepth = lit(); }`;
"""
    host = Open(server, tmp_path / "a.js", "javascript", text)
    assert host.edited(host.ask("rename", "lit", newName="bright")) == text.replace("lit", "bright")


@pytest.mark.parametrize(
    "text",
    [
        "const N = 'gain';\nconst a = `#version 330\\nfloat ${N}; void main() { gl_FragDepth = gain; }`",
        "const a = `#version 330\\nfloat \\x67ain; void main() { gl_FragDepth = gain; }`",
        "const a = `#version 330\\nfloat gain;\\n${unseen}\\nvoid main() { gl_FragDepth = gain; }`",
        "const a = glsl`float gain() { return 1.0; }`",
        "const a = glsl`float gain = 1.0;\ncolour *= gain;`",
        "const a = wgsl`${unseen}\nconst gain = 1; @fragment fn shade() {}`",
    ],
    ids=["constant", "escape", "unknown code", "fragment", "statements", "unknown code above"],
)
def test_a_rename_that_cannot_reach_every_use_is_refused(server, tmp_path, text):
    host = Open(server, tmp_path / "a.js", "javascript", text)
    answer = server.ask(at("rename", host.uri, *host.place("gain"), newName="level"))
    assert "error" in answer, answer


@pytest.mark.parametrize(
    "text",
    [
        "const a = glsl`float twice(float gain) { return gain * 2.0; }`",
        "const a = `#version 330\\n${unseen}\\nfloat gain; void main() { gl_FragDepth = gain * ${by}; }`",
    ],
    ids=["parameter in a fragment", "below unknown code"],
)
def test_one_that_the_hosts_code_cannot_name_is_made(server, tmp_path, text):
    host = Open(server, tmp_path / "a.js", "javascript", text)
    assert host.edited(host.ask("rename", "gain", newName="level")) == text.replace("gain", "level")


def test_a_template_of_wgsl_follows_the_editors_defines(tmp_path):
    text = "@group(0) @binding(0) var<storage> cells: array<vec4f, {count}>;\n@fragment fn shade() { _ = cells[3]; }\n"
    with RawEditor() as editor:
        editor.start(capabilities=PUSHES_SETTINGS)
        host = Open(editor, tmp_path / "a.wgsl", "wgsl", text)
        configure(editor, defines={"count": 3})
        editor.expect(host.uri, "index-out-of-range")
        configure(editor, defines={"count": 4})
        editor.expect(host.uri)
        assert "array<vec4f, 4>" in host.ask("hover", "cells")["contents"]["value"]
        assert host.edited(host.ask("rename", "cells", newName="all_cells")) == text.replace("cells", "all_cells")
        assert len(editor.result(about("documentSymbol", host.uri))) == 2


def test_the_editors_setting_turns_it_off_and_on(tmp_path):
    language, text = HOSTS["app.py"]
    with RawEditor() as editor:
        editor.start(capabilities=PUSHES_SETTINGS)
        host = Open(editor, tmp_path / "app.py", language, text.replace("(tint,", "(tnit,"))
        editor.expect(host.uri, "undeclared-name")
        configure(editor, embedded=False)
        editor.expect(host.uri)
        assert host.ask("hover", "gain") is None
        configure(editor, embedded=True)
        editor.expect(host.uri, "undeclared-name")


def configure(editor, **settings):
    editor.send({"method": "workspace/didChangeConfiguration", "params": {"settings": {"shaderLsp": settings}}})

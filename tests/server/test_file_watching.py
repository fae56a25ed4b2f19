import time

import pytest

from tests.server.raw_editor import hover

WATCHING = {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}}
GOOD, BAD = "float gain;\n", "float other_gain;\n"


def shader(include):
    return f'#version 450\n#include "{include}"\nvoid main() {{ gain; }}\n'


def start(raw, folder, **answer):
    raw.start(folder, capabilities=WATCHING)
    request = raw.wait(lambda message: message.get("method") == "client/registerCapability")
    raw.send({"id": request["id"], **(answer or {"result": None})})
    return request["params"]["registrations"]


def report(raw, path, kind=2):
    changes = [{"uri": path.as_uri(), "type": kind}]
    raw.send({"method": "workspace/didChangeWatchedFiles", "params": {"changes": changes}})


def goes_unnoticed(raw, uri, header, text):
    raw.ask(hover(uri))
    before = len(raw.sent("textDocument/publishDiagnostics"))
    header.write_text(text)
    time.sleep(2)  # two polls
    raw.ask(hover(uri))
    return len(raw.sent("textDocument/publishDiagnostics")) == before


def test_a_watched_header_is_read_when_the_client_says_so(raw, write, tmp_path):
    header = write("lib.glsl", GOOD)
    [registration] = start(raw, tmp_path)
    assert registration["method"] == "workspace/didChangeWatchedFiles"
    assert registration["registerOptions"] == {"watchers": [{"globPattern": "**/*"}]}
    raw.expect(uri := raw.open(write("a.frag", shader("lib.glsl"))))
    # The work that follows opening a file may still come upon an early change.
    assert any(goes_unnoticed(raw, uri, header, BAD + "\n" * attempt) for attempt in range(5))
    header.write_text("float gain = nope;\n")
    report(raw, header)
    raw.expect(uri, "include-error")
    header.write_text(GOOD)
    report(raw, header)
    raw.expect(uri)


@pytest.mark.parametrize(
    ("include", "answer"),
    [
        ("../outside/lib.glsl", {}),
        ("node_modules/lib.glsl", {}),
        ("lib.glsl", {"error": {"code": -32601, "message": "refused"}}),
    ],
)
def test_what_the_client_does_not_watch_is_polled(raw, write, tmp_path, include, answer):
    main, header = write("project/a.frag", shader(include)), write(f"project/{include}", GOOD)
    start(raw, tmp_path / "project", **answer)
    raw.expect(uri := raw.open(main))
    started = time.monotonic()
    header.write_text(BAD)
    raw.expect(uri, "undeclared-name")
    header.unlink()
    raw.expect(uri, "missing-include")
    header.write_text(GOOD)
    raw.expect(uri)
    assert time.monotonic() - started < 55, "only the recheck of watched files noticed it"


def test_a_client_that_offers_no_watching_is_not_asked(raw, write, tmp_path):
    header = write("lib.glsl", GOOD)
    raw.start(tmp_path)
    raw.expect(uri := raw.open(write("a.frag", shader("lib.glsl"))))
    header.write_text(BAD)
    raw.expect(uri, "undeclared-name")
    assert raw.sent("client/registerCapability") == []

import pytest

from tests.server.raw_editor import command


@pytest.mark.parametrize("view", ["ir", "spirv", "metal"])
def test_a_file_in_a_dialect_is_not_lowered(raw, write, view):
    text = "[numthreads(1, 1, 1)] void main() {}\n"
    raw.start()
    uri = raw.open(write("a.slang", text), "hlsl")
    assert raw.codes(uri) == ["unsupported-dialect"]
    shown = raw.result(command("view", uri=uri, view=view))["text"]
    assert "There is no code to show" in shown and "does not check yet" in shown

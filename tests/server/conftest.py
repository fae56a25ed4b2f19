import pytest

from tests.server.raw_editor import RawEditor


@pytest.fixture
def raw():
    with RawEditor() as editor:
        yield editor


@pytest.fixture
def write(tmp_path):
    def write_file(name, text):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write_file

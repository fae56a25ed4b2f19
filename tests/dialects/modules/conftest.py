import pytest


@pytest.fixture(autouse=True)
def _cargo_home(tmp_path, monkeypatch):
    """Set before any server starts."""
    monkeypatch.setenv("CARGO_HOME", str(tmp_path / "cargo"))

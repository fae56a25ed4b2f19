import pytest

from tests.support.unity import BUILT_IN, PROJECT


@pytest.fixture
def project(folder, monkeypatch):
    """No editor is installed, whatever the machine has."""
    for name in ("HOME", "USERPROFILE", "APPDATA", "PROGRAMFILES"):
        monkeypatch.setenv(name, str(folder.root / ".machine"))
    folder.write(PROJECT)
    return folder


@pytest.fixture
def install(project):
    def install_editor(data="Unity/Hub/Editor/2021.3.5f1/Editor/Data"):
        project.write({f".machine/{data}/CGIncludes/{name}": text for name, text in BUILT_IN.items()})

    return install_editor


@pytest.fixture
def check(project):
    def found_in(text, *arguments, name="a.shader"):
        project.write({f"Assets/{name}": text.encode()})
        return [(each["code"], each["line"], each["message"]) for each in project.check(*arguments, f"Assets/{name}")]

    return found_in

import pytest

from tests.support.programs import require_program


@pytest.fixture(scope="session")
def glslang():
    return require_program("glslang")

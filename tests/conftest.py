import pytest

from shader_lsp.source.deep_stack import deep_recursion
from tests.support.programs import require_program
from tests.support.projects import client, editor, folder  # noqa: F401 - fixtures


@pytest.fixture(scope="session")
def glslang():
    return require_program("glslang")


@pytest.fixture(scope="session", autouse=True)
def _deep_recursion():
    """Tests analyse without an entry point that would raise the limit."""
    with deep_recursion():
        yield

import pytest

from tests.backend.spirv.lavapipe import Lavapipe

pytest.register_assert_rewrite("tests.backend.spirv.modules", "tests.backend.spirv.programs")


@pytest.fixture(scope="session")
def lavapipe():
    driver = Lavapipe()
    yield driver
    driver.close()

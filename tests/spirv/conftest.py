import pytest

from tests.spirv.lavapipe import Lavapipe

pytest.register_assert_rewrite("tests.spirv.modules", "tests.spirv.programs")


@pytest.fixture(scope="session")
def lavapipe():
    driver = Lavapipe()
    yield driver
    driver.close()

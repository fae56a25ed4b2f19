import pytest

from tests.backend.spirv.conftest import lavapipe  # noqa: F401 - a fixture
from tests.ide.refactoring.code_motion.sweep import DIALECTS, KINDS, sweep


@pytest.mark.parametrize("language", DIALECTS)
def test_random_extractions_and_inlinings_keep_the_numbers(lavapipe, language):  # noqa: F811
    tally = sweep(lavapipe, language, 1, 18)
    assert all(tally[kind, "made"] for kind in KINDS), tally

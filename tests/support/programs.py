"""Outside programs. Without one, a test is skipped by name; in CI it fails."""

import os
import shutil

import pytest


def unavailable(what):
    if os.environ.get("CI"):
        pytest.fail(f"{what} is needed in CI")
    pytest.skip(f"{what} is not installed")


def require_program(name):
    return shutil.which(name) or unavailable(name)

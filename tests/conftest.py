import os
import shutil

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture
def program():
    """The path of a program that the test needs. Without it the test is skipped; in CI it fails."""

    def find(name):
        if path := shutil.which(name):
            return path
        stop = pytest.fail if os.environ.get("BIGTHETA_SKIP_NOTHING") else pytest.skip
        return stop(f"{name} is not on PATH")

    return find

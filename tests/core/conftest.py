"""The core's tests need only pytest, so they do without the fixtures that every other test has."""

import pytest


@pytest.fixture
def data_folder():
    pass


@pytest.fixture(scope="session")
def quicker_libraries():
    pass

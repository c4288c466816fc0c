import shutil

import pytest
from deposited import furnished

import sequela


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    """For tests that only read."""
    return furnished(tmp_path_factory.mktemp("furnished"))


@pytest.fixture(scope="session")
def full_export(original):
    sequela.Store(original).export(file := original.parent / "full.nq")
    return file


@pytest.fixture
def path(original, tmp_path):
    return shutil.copytree(original, tmp_path / "store")

import shutil

import pytest
from reviewed import DOCUMENTS

import sequela
from support import write


@pytest.fixture(scope="session")
def unreviewed(tmp_path_factory):
    path = tmp_path_factory.mktemp("unreviewed") / "store"
    write(path, DOCUMENTS)
    return path


@pytest.fixture
def path(unreviewed, tmp_path):
    return shutil.copytree(unreviewed, tmp_path / "store")


@pytest.fixture
def store(path):
    return sequela.Store(path)

import pytest
from explored import write_analysed


@pytest.fixture(scope="session")
def explored_path(tmp_path_factory):
    return write_analysed(tmp_path_factory.mktemp("explored") / "store")

import pytest
from hypothesis import HealthCheck, settings

import sequela
from support import NEWS, write

# The same examples on every run, and no clock, so that a busy machine fails nothing.
settings.register_profile(
    "quick", derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def news_path(tmp_path_factory):
    """A store of the hand-built extractions in `support.NEWS`, for tests that only read."""
    path = tmp_path_factory.mktemp("news") / "store"
    write(path, NEWS)
    return path


@pytest.fixture
def news(news_path):
    return sequela.Store(news_path)


def pytest_make_parametrize_id(val, argname):
    """Gzipped bytes hold the time, and each worker must give a test the same name."""
    return argname if isinstance(val, bytes) else None

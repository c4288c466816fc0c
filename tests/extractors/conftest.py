import pytest

from sequela.extractors.news import NewsExtractor


@pytest.fixture(scope="session")
def news():
    return NewsExtractor()

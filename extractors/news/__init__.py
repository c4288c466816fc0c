"""Events in news."""

from sequela.extractors.news.extractor import NewsExtractor

__all__ = ["NewsExtractor"]

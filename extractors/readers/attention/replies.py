"""Replies of Wikimedia's page-view API: one, a list of them, or one to a line."""

from collections import defaultdict
from typing import Any

import numpy as np
import orjson

from sequela.extractors.readers.attention.cells import article_title, read_count, read_day
from sequela.extractors.readers.attention.series import Collector, ViewsError
from sequela.extractors.readers.cleaning import RecordError

_SHAPE = 'this is no reply of the per-article API; give {"items": [...]}, with article, timestamp and views in each'


def read_replies(text: str, source: str, into: Collector) -> None:
    """The API leaves out days with no views, so gaps within one reply are zeros. A saved 404 holds nothing."""
    try:
        for reply in _replies(text):
            if "items" in reply:
                _add(reply["items"], source, into)
            elif "detail" not in reply:
                raise RecordError(_SHAPE)
    except orjson.JSONDecodeError as error:
        raise ViewsError(f"{source}: the JSON is cut short or ill-formed ({error.msg}); fetch it again") from None
    except (KeyError, TypeError, AttributeError):
        raise ViewsError(f"{source}: {_SHAPE}") from None
    except RecordError as error:
        raise ViewsError(f"{source}: {error}") from None


def _replies(text: str) -> list[Any]:
    try:
        values = [orjson.loads(text)]
    except orjson.JSONDecodeError:
        values = [orjson.loads(line) for line in text.split("\n") if line.strip()]
    values = [each for value in values for each in (value if isinstance(value, list) else [value])]
    return [{"items": values}] if all("views" in each for each in values) else values


def _add(items: list[dict[str, Any]], source: str, into: Collector) -> None:
    found: dict[str, list[tuple[int, float]]] = defaultdict(list)
    for item in items:
        if item.get("granularity", "daily") != "daily":
            raise RecordError(f"the views are {item['granularity']}; ask the API for daily ones")
        found[item["article"]].append((read_day(str(item["timestamp"])), read_count(str(item["views"]))))
    for article, pairs in found.items():
        days, counts = zip(*pairs, strict=True)
        silent = np.setdiff1d(np.arange(min(days), max(days)), days)
        into.add(source, article_title(article), [*days, *silent], [*counts, *np.zeros(len(silent))])

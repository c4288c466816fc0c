"""Who published a document. Input has no fixed field for it."""

import json
import re
from collections.abc import Mapping

_NAMING = ("outlet", "outlets", "source", "sources", "publisher")
OUTLET_FIELDS = (*_NAMING, "url")
"""No other field tells of an outlet."""

_HOST = re.compile(r"https?://(?:www\.)?([\w.-]+)(?:[:/?#]|$)", re.IGNORECASE)


def outlets_of(fields: str | None, collection: str) -> list[str]:
    """Those that a field names; or else the host of its address; or else its collection. `fields` is JSON."""
    values = {name.lower(): value for name, value in json.loads(fields or "{}").items()}
    named = {_outlet(each) for name in _NAMING for each in _texts(values.get(name))} - {""}
    return sorted(named) or [_outlet(url) for url in _texts(values.get("url"))[:1] if is_address(url)] or [collection]


def is_address(text: str) -> bool:
    """One that is safe to link to."""
    return bool(_HOST.match(text)) and not any(map(str.isspace, text))


def _outlet(text: str) -> str:
    return match[1].lower() if (match := _HOST.match(text)) else " ".join(text.split())


def _texts(value: object) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [text for each in items if isinstance(text := each.get("name") if isinstance(each, Mapping) else each, str)]

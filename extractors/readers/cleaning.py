"""Replaces the characters that terminals obey or that XML and UTF-8 cannot carry, one for one, so offsets hold."""

import math
import re
from collections.abc import Mapping
from datetime import date
from typing import Any

from sequela.ontology.errors import SequelaError

MAX_NESTING = 50
TOO_DEEP = f"the record is nested more than {MAX_NESTING} deep; flatten it"

_CLEAN_ASCII = b"\t\n" + bytes(range(0x20, 0x7F))
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ufeff]")
_NOT_CHARACTERS = re.compile("[\ud800-\udfff\ufffe\uffff]")
_LONE_CARRIAGE_RETURN = re.compile("\r(?!\n)")


class RecordError(SequelaError):
    """One record cannot be used. The reader adds the file and line."""


def clean_text(text: str) -> str:
    """Control characters but tab and line feed become spaces, and lone surrogates become U+FFFD."""
    if len(text) > 100 and text.isascii():  # Bytes are ten times as quick to go through.
        if not text.encode().translate(None, _CLEAN_ASCII):
            return text
    elif text.isprintable():
        return text
    text = _CONTROLS.sub(" ", _LONE_CARRIAGE_RETURN.sub("\n", text))
    return _NOT_CHARACTERS.sub("\ufffd", text)


def clean_value(value: object, depth: int = 0) -> Any:
    """The value as strict JSON with clean strings. NaN, which is how data frames say "missing", becomes null."""
    if isinstance(value, str):
        return clean_text(value)
    if type(value) is dict and depth < MAX_NESTING:  # the usual record, without a call for each string
        return {
            key if type(key) is str and key.isidentifier() else clean_text(str(key)): (
                item if type(item) is str and len(item) < 100 and item.isprintable() else clean_value(item, depth + 1)
            )
            for key, item in value.items()
        }
    if type(value) is list and depth < MAX_NESTING:
        return [clean_text(item) if type(item) is str else clean_value(item, depth + 1) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, date):
        return value.isoformat()
    if depth >= MAX_NESTING:
        raise RecordError(TOO_DEEP)
    if isinstance(value, Mapping):
        return {clean_text(str(key)): clean_value(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [clean_value(item, depth + 1) for item in value]
    raise RecordError(f"a field holds a {type(value).__name__}, which JSON cannot; make it text or a number")

"""Extraction and prediction, as the worker that holds the models does them."""

import orjson

import sequela
from sequela.server.view import View


def warm_up(view: View) -> None:
    """Loading takes seconds, which must not count against a deadline that would then end it again and again."""
    text = "A storm closed the port."
    extract(view, {"text": text}, "news")
    view.predict(text)


def extract(view: View, record: dict[str, object], domain: str) -> bytes:
    reader = sequela.Reader([record], collection="api")
    (extraction,) = sequela.extract_json(reader, domain=domain, store=view.snapshot.folder.path, workers=1)
    return extraction


def predict(view: View, event: str, top: int, causes: bool, steps: int, builtin: bool) -> bytes:
    return orjson.dumps(view.predict(event, top=top, causes=causes, steps=steps, builtin=builtin).to_dict())

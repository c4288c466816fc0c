"""Saved state for online use: a zip of plain arrays and one JSON text. Nothing in it is run when it is read."""

import os
import zipfile
import zlib
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from sequela.graph.atomic import replacing
from sequela.graph.corpus import Text
from sequela.graph.intensity.bursts import Timeline
from sequela.graph.intensity.clock import Clock
from sequela.graph.intensity.drift import Drift
from sequela.graph.intensity.findings import Told
from sequela.graph.intensity.following import Closed, Filed
from sequela.graph.intensity.inference import Engine
from sequela.graph.intensity.model import Dynamics, TopicError
from sequela.graph.intensity.records import Burst, Topic
from sequela.graph.intensity.settings import TopicSettings
from sequela.graph.intensity.tracker import Position, Tracker
from sequela.graph.intensity.vocabulary import Vocabulary
from sequela.graph.intensity.word_model import WordModel

FORMAT = 1
_HEADER = "sequela_topics"


def save_state(path: str | os.PathLike[str], closed: Closed, told: Told) -> None:
    """The file appears whole, or an older one stays as it was."""
    arrays: dict[str, Any] = {}

    def plain(value: Any) -> object:
        if isinstance(value, np.ndarray):
            arrays[name := f"array{len(arrays)}"] = value
            return {"array": name}
        if isinstance(value, tuple):
            return list(value)
        return asdict(value) if isinstance(value, TopicSettings) else value.item()

    closed = closed._replace(open_texts=[text._replace(fields={}) for text in closed.open_texts])
    told = told._replace(bursts=[burst._replace(iris=()) for burst in told.bursts])
    header = orjson.dumps({"format": FORMAT, "closed": closed, "told": told}, plain)
    arrays[_HEADER] = np.frombuffer(zlib.compress(header, 1), dtype=np.uint8)
    with replacing(Path(path)) as stream:
        np.savez(stream, **arrays)


def load_state(path: str | os.PathLike[str]) -> tuple[Closed, Told]:
    try:
        with open(path, "rb") as stream, np.lib.npyio.NpzFile(stream, allow_pickle=False) as arrays:
            header = orjson.loads(zlib.decompress(arrays[_HEADER].tobytes()))
            if header["format"] != FORMAT:
                raise TopicError(
                    f"{path} has format {header['format']}, and this release reads format {FORMAT}; "
                    "upgrade Sequela, or start a new state file"
                )
            closed, (topics, bursts) = _closed(header["closed"], arrays), header["told"]
            told = Told(
                [Topic(*map(_frozen, each)) for each in topics], [Burst(*map(_frozen, each)) for each in bursts]
            )
            _check(closed, told)
            return closed, told
    except (ValueError, KeyError, TypeError, IndexError, AttributeError, EOFError, zipfile.BadZipFile, zlib.error):
        way_out = "restore it from a backup, or give --state another file"
        raise TopicError(f"{path} is damaged, or is no state that `sequela topics` saved; {way_out}") from None


def _frozen(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value


def _closed(saved: list[Any], arrays: np.lib.npyio.NpzFile) -> Closed:
    def filled(parts: list[Any]) -> list[Any]:
        return [arrays[part["array"]] if isinstance(part, dict) else part for part in parts]

    tracker, clock, cut, position, timeline, filed, open_texts, open_labels = saved
    settings, learning, labels, has_rest, vocabulary, words, drift, (method, dynamics, particles, seed) = tracker
    return Closed(
        Tracker(
            TopicSettings(**settings),
            learning,
            labels,
            has_rest,
            Vocabulary(*vocabulary),
            WordModel(*filled(words)),
            drift and Drift(*filled(drift)),
            Engine(method, Dynamics(*filled(dynamics)), particles, seed),
        ),
        Clock(*filled(clock)),
        cut,
        Position(*filled(position)),
        Timeline(*filled(timeline)),
        Filed(*filled(filed)),
        [Text(*text) for text in open_texts],
        open_labels,
    )


def _check(closed: Closed, told: Told) -> None:
    """The compiled loops trust the shapes that they are given."""
    engine, belief = closed.tracker.engine, closed.position.levels
    (terms, topics), (levels,) = closed.tracker.words.weights.shape, engine.dynamics.levels.shape
    shapes = {"exact": (levels**topics,), "mean-field": (topics, levels)}
    TopicSettings(inference=engine.method, levels=engine.dynamics.levels.tolist(), particles=engine.particles)
    if (
        (belief is not None and belief.shape != shapes.get(engine.method, (engine.particles, topics, levels + 2)))
        or (closed.position.means is not None and len(closed.position.means) != topics)
        or closed.tracker.words.offsets.shape != (topics,)
        or terms != len(closed.tracker.vocabulary.words)
        or not closed.timeline.rates.shape[1] == len(told.topics) == topics
        or any(part.shape != (len(closed.filed.iris),) for part in closed.filed[1:])
        or not closed.open_texts
    ):
        raise ValueError

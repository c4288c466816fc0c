"""Gives each file a collection of its own, so that two which number their rows from 1 keep them all."""

import hashlib
from collections.abc import Iterator
from itertools import count
from pathlib import PurePath

from sequela.extractors.readers.ledger import Ledger
from sequela.extractors.readers.unpacking import plain_name


def collection_for(origin: str, first_fingerprint: str, owners: Ledger) -> str:
    """The usual name or, if another file has that, one with more of the path.

    A file is known again by its path or, when it has been moved, copied or compressed, by its first record.
    """
    path = _digest(origin)
    for name in _candidates(origin):
        key, owner = _digest(name), f"{path} {first_fingerprint}"
        earlier = owners.claim(key, owner)
        if earlier is None or earlier == owner:
            return name
        if earlier.startswith(path) or earlier.endswith(first_fingerprint):
            owners.put(key, owner)
            return name
    raise AssertionError("the candidates have no end")


def _candidates(origin: str) -> Iterator[str]:
    path = PurePath(origin)
    name = f"{path.parent.name}/{plain_name(path.name)}"
    yield name
    for folder in reversed(path.parts[1:-2]):
        yield (name := f"{folder}/{name}")
    yield from (f"{name}-{number}" for number in count(2))


def _digest(text: str) -> str:
    """A store keeps no paths, and no names that would outlast their documents."""
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()

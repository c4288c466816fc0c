"""What `learn` has learned, in one file of arrays. Records are unpacked only when asked for."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from sequela.extractors.tagger.decoding import Array
from sequela.ontology.errors import SequelaError
from sequela.queries.prediction.records import (
    Filler,
    Frame,
    Pattern,
    Precedent,
    Projection,
    Rule,
    SlotTemplate,
    Template,
)
from sequela.queries.prediction.tree import Tree

FILE = "model.npz"
FORMAT = 2
BUILT_IN = Path(__file__).with_name("built-in")

_DICTIONARY_BYTES = 8_000


class ModelError(SequelaError):
    """There are no learned rules, or they cannot be read."""


def pack(value: object) -> bytes:
    return orjson.dumps(value, default=list)


def as_array(data: bytes) -> Array:
    return np.frombuffer(data, np.uint8)


def packed_rows(name: str, records: Sequence[object]) -> dict[str, Array]:
    """Each is compressed alone, so that it can be read alone, against a sample of them all."""
    rows = list(map(pack, records))
    dictionary = b"".join(rows[:: len(rows) // 40 + 1])[-_DICTIONARY_BYTES:] or b" "
    primed = zlib.compressobj(6, wbits=-14, memLevel=4, zdict=dictionary)
    parts = [(packer := primed.copy()).compress(row) + packer.flush() for row in rows]
    return {
        f"{name}_dictionary": as_array(dictionary),
        f"{name}_bytes": as_array(b"".join(parts)),
        f"{name}_ends": np.cumsum([0, *map(len, parts)], dtype=np.uint32),
    }


def write_model(folder: Path, arrays: Mapping[str, Array]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    np.savez(folder / FILE, allow_pickle=False, **arrays)


class Model:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            # Read whole, so that it stays usable when a later `learn` clears its folder away.
            with np.load(path / FILE) as stored:
                self.arrays: dict[str, Array] = dict(stored)
            self.settings: dict[str, Any] = self.json("settings")
        except Exception as error:
            raise ModelError(f"{path / FILE} cannot be read ({error}); run `sequela learn` again") from None
        if self.settings["format"] != FORMAT:
            raise ModelError("the rules were learned by another release; run `sequela learn` again")
        self.size = len(self.arrays["leaves"])
        self.rule_count = len(self.arrays["rule_nodes"])
        self.precedent = lru_cache(maxsize=20_000)(self._precedent)
        self.rule = lru_cache(maxsize=20_000)(self._rule)

    def json(self, name: str) -> Any:
        return orjson.loads(self.arrays[name].tobytes())

    @cached_property
    def tree(self) -> Tree:
        parents, patterns = self.json("tree")
        return Tree(parents, [Pattern(*each) for each in patterns])

    def leaf(self, number: int) -> int:
        return int(self.arrays["leaves"][number])

    def precedents(self) -> Iterator[Precedent]:
        return map(self._precedent, range(self.size))

    def rules(self) -> Iterator[Rule]:
        return map(self._rule, range(self.rule_count))

    def members(self, rule: int) -> Array:
        """The numbers of a rule's precedents."""
        start, end = self.arrays["member_ends"][rule : rule + 2]
        return self.arrays["members"][start:end]

    @cached_property
    def by_action(self) -> list[Array]:
        """For each action, the numbers of the precedents that had it as their effect."""
        actions = self.arrays["actions"]
        order = np.argsort(actions, kind="stable")
        return np.split(order, actions[order].searchsorted(np.arange(1, actions.max(initial=0) + 1)))

    def _row(self, name: str, number: int) -> Any:
        start, end = self.arrays[f"{name}_ends"][number : number + 2]
        unpacker = zlib.decompressobj(wbits=-14, zdict=self.arrays[f"{name}_dictionary"].data)
        return orjson.loads(unpacker.decompress(self.arrays[f"{name}_bytes"][start:end].data))

    def _precedent(self, number: int) -> Precedent:
        precedent = Precedent(*_tuples(self._row("precedent", number)))
        return precedent._replace(cause=_frame(precedent.cause), effect=_frame(precedent.effect))

    def _rule(self, number: int) -> Rule:
        template = Template(*_tuples(self._row("template", int(self.arrays["rule_templates"][number]))))
        slots: dict[str, Any] = {name: _slot(getattr(template, name)) for name in _SLOTS}
        template = template._replace(place=template.place and Projection(*template.place), **slots)
        return Rule(int(self.arrays["rule_nodes"][number]), template, tuple(self.members(number).tolist()))


_SLOTS = ("actor", "object", "instrument")


def _tuples(value: Any) -> Any:
    return tuple([_tuples(each) if isinstance(each, list) else each for each in value])


def _frame(fields: Any) -> Frame:
    frame = Frame(*fields)
    fillers: dict[str, Any] = {name: Filler(*each) for name in _SLOTS if (each := getattr(frame, name))}
    return frame._replace(**fillers)


def _slot(fields: Any) -> SlotTemplate | None:
    if fields is None:
        return None
    slot = SlotTemplate(*fields)
    return slot._replace(
        filler=slot.filler and Projection(*slot.filler), attribute=slot.attribute and Projection(*slot.attribute)
    )

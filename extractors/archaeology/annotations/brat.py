"""Annotations in brat's standoff format (https://brat.nlplab.org/standoff.html)."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from sequela.extractors.archaeology.annotations.passages import (
    TRIGGER_LABEL,
    AnnotationError,
    Draft,
    DraftEvent,
    Fault,
    Passage,
    Scheme,
    status_named,
)
from sequela.extractors.records import Span, Status

CONFIGURATION = "annotation.conf"

_STATUS_OF_FLAG: dict[str, Status] = {
    **dict.fromkeys(("negation", "negated", "denied"), "denied"),
    **dict.fromkeys(("speculation", "hypothetical"), "hypothetical"),
    "planned": "planned",
    "alleged": "alleged",
}
_FORMS = {
    "T": (r"(\S+) (\d{1,12}) ((?:\d{1,12};\d{1,12} )*)(\d{1,12})(?:\s(.*))?", "T1<tab>LABEL START END<tab>WORDS"),
    "E": (r"([^\s:]+):(\S+)((?:\s+[^\s:]+:\S+)*)\s*", "E1<tab>KIND:T1 SLOT:T2"),
    "R": (r"(\S+) [^\s:]+:(\S+) [^\s:]+:(\S+)\s*", "R1<tab>SLOT Arg1:E1 Arg2:T2"),
    "A": (r"(\S+) (\S+)(?: (\S+))?\s*", "A1<tab>NAME E1"),
}
_PASSED_OVER = "#N*"  # Notes, normalisations and equivalences.


def _read(path: Path) -> str:
    """Line ends stay as they are, since brat's offsets count them."""
    data = path.read_bytes()
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise AnnotationError(f"{path}, line {line}: the bytes are not UTF-8; save the file so") from None


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    lines = enumerate(re.split(r"\r\n?|\n", _read(path)), 1)
    return ((number, line.strip()) for number, line in lines if line.strip())


def read_scheme(path: Path) -> Scheme:
    """The labels that an annotation.conf declares."""
    scheme = Scheme(set(), set(), set(), way_out=f"if it is right, add it to {path}")
    sections = {
        "[entities]": scheme.entities,
        "[spans]": scheme.entities,
        "[events]": scheme.kinds,
        "[relations]": scheme.slots,
    }
    names = None
    for _, line in _lines(path):
        if line.startswith("["):
            names = sections.get(line.lower())
        elif names is not None and line[0] not in "#<!-":
            name, *rest = line.split(maxsplit=1)
            names.add(name)
            if names is scheme.kinds:
                scheme.slots.update(re.findall(r"([\w-]+)(?:[?*+]|\{[\d-]+\})?:", "".join(rest)))
    scheme.entities.discard(TRIGGER_LABEL)
    if not scheme.entities and not scheme.kinds:
        raise AnnotationError(f"{path} declares no labels; list them, one to a line, under [entities] and [events]")
    return scheme


def read_brat(path: Path, scheme: Scheme, left_out: Counter[str]) -> Passage:
    """One .ann file with its .txt. `left_out` counts the annotations of kinds that the tagger cannot learn."""
    text = path.with_suffix(".txt")
    if not text.is_file():
        raise AnnotationError(f"{path} has no text; put {text.name} beside it")
    document = _Document(Draft(_read(text), scheme), left_out)
    steps = {"T": document.text_bound, "E": document.event, "R": document.relation, "A": document.attribute}
    parsed: dict[str, list[tuple[int, str, tuple[str, ...]]]] = {letter: [] for letter in steps}
    number, seen = 0, set()
    try:
        for number, line in _lines(path):
            if line[0] not in _PASSED_OVER:
                letter, id, fields = _parse(line)
                if id in seen:
                    raise Fault(f"{id} is used twice; give each annotation its own id")
                seen.add(id)
                parsed[letter].append((number, id, fields))
        document.triggers = {fields[1] for _, _, fields in parsed["E"]}
        # A line may name one further down, so each kind is read after those that it can name.
        for letter, step in [*steps.items(), ("E", document.arguments)]:
            for number, id, fields in parsed[letter]:  # noqa: B007
                step(id, fields)
    except Fault as fault:
        raise AnnotationError(f"{path}, line {number}: {fault}") from None
    return document.draft.passage(path.stem)


def _parse(line: str) -> tuple[str, str, tuple[str, ...]]:
    id, *rest = line.split(maxsplit=1)
    letter = "A" if id[0] == "M" else id[0]  # M is the older name.
    if letter not in _FORMS:
        raise Fault(f"{id[:20]!r} is no id of brat's; begin the line with T, E, R or A and a number")
    pattern, example = _FORMS[letter]
    if not (match := re.fullmatch(pattern, "".join(rest))):
        raise Fault(f"{id} cannot be read; write it as {example}")
    return letter, id, match.groups("")


class _Document:
    def __init__(self, draft: Draft, left_out: Counter[str]) -> None:
        self.draft, self._left_out = draft, left_out
        self.triggers: set[str] = set()
        self._spans: dict[str, Span] = {}
        self._labels: dict[str, str] = {}
        self._events: dict[str, DraftEvent] = {}
        """By their own ids and by their triggers'."""

    def text_bound(self, id: str, fields: tuple[str, ...]) -> None:
        """One in several fragments is taken from the first to the last."""
        label, start, gaps, end, quoted = fields
        span = self._spans[id] = self.draft.span(int(start), int(end), None if gaps else quoted or None)
        if label in self.draft.scheme.kinds or (id in self.triggers and label != TRIGGER_LABEL):
            self._events[id] = self.draft.event(span, label)
        elif id not in self.triggers:
            self.draft.entity(span, label)
            self._labels[id] = label

    def event(self, id: str, fields: tuple[str, ...]) -> None:
        kind, trigger, _ = fields
        self._check(trigger)
        self._events[id] = self._events[trigger] = self.draft.event(self._spans[trigger], kind)
        self._spans[id] = self._spans[trigger]

    def arguments(self, id: str, fields: tuple[str, ...]) -> None:
        for argument in fields[2].split():
            slot, filler = argument.split(":", 1)
            # brat numbers the later fillers of one slot: patient, patient2.
            is_known = slot in self.draft.scheme.slots | self.draft.scheme.new
            self._link(id, slot if is_known else slot.rstrip("0123456789"), filler)

    def relation(self, id: str, fields: tuple[str, ...]) -> None:
        slot, one, other = fields
        self._link(*((one, slot, other) if one in self._events else (other, slot, one)))

    def attribute(self, id: str, fields: tuple[str, ...]) -> None:
        name, target, value = fields
        self._check(target)
        if target in self._events and name.lower() == "status":
            self._events[target].status = status_named(value)
        elif target in self._events and name.lower() in _STATUS_OF_FLAG:
            if value.lower() not in ("false", "no"):
                self._events[target].status = _STATUS_OF_FLAG[name.lower()]
        else:
            self._left_out["attributes other than an event's status"] += 1

    def _link(self, event: str, slot: str, filler: str) -> None:
        self._check(event)
        self._check(filler)
        if event not in self._events:
            self._left_out["relations between two entities"] += 1
        elif filler in self._events:
            self._left_out["links between two events"] += 1
        else:
            self.draft.link(self._events[event], slot, self._spans[filler], self._labels.get(filler))

    def _check(self, id: str) -> None:
        if id not in self._spans:
            raise Fault(f"there is no entity or event {id}; mend the id, or remove the line")

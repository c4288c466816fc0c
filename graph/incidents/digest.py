"""All that the writer needs of a document for incidents, class edges and tallies, worked out beside the extractor."""

import hashlib
from collections.abc import Iterable
from typing import Any, NamedTuple

import orjson

from sequela.graph.incidents import filing
from sequela.graph.incidents.families import Nature
from sequela.graph.incidents.filing import Filed
from sequela.graph.incidents.profiles import NOBODY, Party, Profile
from sequela.graph.incidents.reports import Days, Describe, Reading, Report, read_document
from sequela.graph.incidents.whereabouts import NOWHERE, Where
from sequela.graph.incidents.within import gather
from sequela.graph.incidents.wording import Novelty
from sequela.graph.names import Names
from sequela.ontology.vocabulary import TYPE, VN

_NATURES, _NOVELTIES = tuple(Nature), tuple(Novelty)


class Digest(NamedTuple):
    stem: str
    """What the ranks of its accounts begin with: a key that sorts by date, and the document's path."""
    accounts: list[tuple[str, str, str, str | None]]
    """Each has a rank, its events' offsets, its denials' and allegations', and a profile if it is filed."""
    keys: list[tuple[int, str]]
    links: list[tuple[str, str, str]]
    """The name of a class edge, and the ranks of the accounts at its ends."""
    subjects: list[tuple[str, str | None, tuple[str, ...]]]
    """For each event that has a type or a place: its account's rank, its type's local name, and its places."""
    denoted: tuple[str, ...]


def make_digest(names: Names, document: str, triples: Iterable[str], describe: Describe) -> bytes:
    reading = read_document(triples, describe)
    stem = f"{_date_key(reading)} {document.removeprefix(names.prefixes['document'])} "
    digest = Digest(stem, [], [], [], [], reading.denoted)
    if reading.is_record:
        # The rules for telling two reports of one happening are those of news, so each event stands alone.
        for report in (each for sentence in reading.sentences for each in sentence.reports if each.happened):
            digest.accounts.append((rank := _rank(digest, report), f"{report.start}-{report.end}", "", None))
            _add_subject(digest, rank, report)
        return _pack(digest)
    ends: dict[str, tuple[str, str | None]] = {}
    for account in gather(reading.sentences):
        first = min(report for report in account.reports if report.happened == account.happened)
        rank = _rank(digest, first)
        keys = filing.keys(account.profile, reading.days) if reading.days else set()
        events: list[str] = []
        disputed: list[str] = []
        for report in account.reports:
            (events if report.happened else disputed).append(f"{report.start}-{report.end}")
            ends[report.iri] = rank, _class_of(report, account.reports[0])
            _add_subject(digest, rank, report)
        packed = _pack((reading.days, *account.profile)).decode() if keys else None
        digest.accounts.append((rank, " ".join(events), " ".join(disputed), packed))
        digest.keys.extend([(_key(key), rank) for key in keys])
    for kind, cause, effect in reading.edges:
        (start, cause_class), (end, effect_class) = ends[cause], ends[effect]
        if cause_class and effect_class:
            digest.links.append((f"{kind} {cause_class} {effect_class}", start, end))
    return _pack(digest)


def _add_subject(digest: Digest, rank: str, report: Report) -> None:
    if report.happened and (report.event_type or report.places):
        digest.subjects.append((rank, report.event_type, report.places))


def _rank(digest: Digest, first: Report) -> str:
    return f"{digest.stem}{first.start:09} {first.end}"


def open_digest(packed: bytes) -> Digest:
    return Digest(*orjson.loads(packed))


def path_of(rank: str) -> str:
    """The document's IRI, less its prefix."""
    return rank.split(" ", 2)[1]


def incident_of(names: Names, leader: str) -> str:
    _, path, start, end = leader.split(" ")
    return f"{names.prefixes['incident']}{path}/{int(start)}-{end}"


def unpack(rank: str, packed: str) -> Filed:
    days, family, sort, nature, casualty, cause, novelty, plural, update, stated, *rest = orjson.loads(packed)
    where, actor, acted_on, toll, magnitude, words, particulars, trigger, name = rest
    profile = Profile(
        family, sort, _NATURES[nature], casualty, cause, _NOVELTIES[novelty], plural, update, stated and Days(*stated),
        Where(*map(frozenset, where)) if where else NOWHERE, _party(actor), _party(acted_on), toll, magnitude,
        frozenset(words), frozenset(particulars), trigger, name,
    )  # fmt: skip
    return Filed(rank, path_of(rank), Days(*days), profile)


def _party(fields: list[Any]) -> Party:
    if not fields:
        return NOBODY
    return Party(frozenset(fields[0]), frozenset(fields[1]), frozenset(fields[2]), fields[3], fields[4])


def _pack(value: object) -> bytes:
    return orjson.dumps(value, default=_plain)


def _plain(value: Iterable[object]) -> list[object]:
    return [] if value is NOBODY or value is NOWHERE else list(value)


def _key(parts: tuple[int, ...]) -> int:
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=7).digest())


def _date_key(reading: Reading) -> str:
    """By the last day, so that a document dated only by its year does not lead that year's incidents."""
    if reading.days is None:
        return "-"
    return f"{reading.days.last + 10**7:08}{reading.date.rpartition('/')[2].partition('T')[2]}"


def _class_of(report: Report, chief: Report) -> str | None:
    """In "a quake hit Peru, cutting roads" the cause is "hit", which has the type of its account's chief report."""
    if event_type := report.event_type or chief.event_type:
        return TYPE[event_type]
    return report.verb_class and VN[report.verb_class]

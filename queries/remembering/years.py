"""Which past years an archive's documents refer to (Au Yeung and Jatowt, 2011)."""

from collections import Counter, defaultdict
from statistics import median
from typing import NamedTuple

from sequela.extractors.grounding.event_places.sites import holders
from sequela.ontology.vocabulary import RDF, SQ, TYPE
from sequela.queries.remembering.incidents import Archive

_NEIGHBOURS = 3
_LONG_AFTER = 5


class Year(NamedTuple):
    year: int
    documents: int
    """Those of a later year that date an event in it."""
    long_after: int
    """Those among them that came five years after it or more."""
    prominence: float
    """Its documents over the median of the three years on either side, since the recent past always has more."""
    commonest: str | None
    """The type of event that it is recalled for most."""
    example: str
    document: str


def recalled_years(archive: Archive, kind: str | None, place: str | None) -> list[Year]:
    """Most referred to first. Undated documents are added to the archive's."""
    index = archive.index
    reports: dict[int, dict[str, str]] = defaultdict(dict)
    types: dict[int, dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    long_after: dict[int, set[str]] = defaultdict(set)
    for frame in sorted(index.subjects(SQ.basis, SQ.StatedTime)):
        if (year := _year(frame, archive)) is None:
            continue
        for report in sorted(index.subjects(SQ.timeFrame, frame)):
            document = archive.document(report)
            if (date := index.value(document, SQ.date)) is None:
                archive.undated.add(document)
            elif (age := int(index.facts(date)[SQ.earliest]) // 10000 - year) > 0 and _fits(
                report, kind, place, archive
            ):
                reports[year].setdefault(document, report)
                long_after[year].update([document] * (age >= _LONG_AFTER))
                for iri in filter(TYPE.__contains__, index.values(report, RDF.type)):
                    types[year][TYPE.local_name(iri)].setdefault(document, report)
    counts, found = Counter({year: len(its) for year, its in reports.items()}), []
    for year, count in sorted(counts.items(), key=lambda pair: (-pair[1], -pair[0])):
        around = range(
            year - _NEIGHBOURS, min(year + _NEIGHBOURS, max(counts)) + 1
        )  # later years are yet to be recalled
        usual = median(counts[other] for other in around if other != year)
        commonest = max(sorted(types[year]), key=lambda name: len(types[year][name]), default=None)
        document, report = next(iter((types[year][commonest] if commonest else reports[year]).items()))
        prominence = round(count / max(usual, 1), 2)
        found.append(
            Year(year, count, len(long_after[year]), prominence, commonest, archive.sentence(report), document)
        )
    return found


def _year(frame: str, archive: Archive) -> int | None:
    """A decade or a century is no year."""
    facts = archive.index.facts(frame)
    years = {int(facts[bound]) // 10000 for bound in (SQ.earliest, SQ.latest) if bound in facts}
    return years.pop() if len(years) == 1 else None


def _fits(report: str, kind: str | None, place: str | None, archive: Archive) -> bool:
    types, places = archive.index.values(report, RDF.type), archive.index.values(report, SQ.place)
    is_there = place is None or any(place == each or place in holders(each) for each in places)
    return SQ.Event in types and is_there and (kind is None or not archive.types_below(kind).isdisjoint(types))

"""A store's incidents as `Happening`s, with the documents that refer to each."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from sequela.extractors.grounding.event_places.sites import holders
from sequela.extractors.readers.attention.cells import article_title, day_number, iso_day
from sequela.extractors.readers.attention.events import UNSORTED, Happening
from sequela.graph.corpus import select
from sequela.graph.incidents.wording import magnitude
from sequela.graph.remembering.attention import Reference
from sequela.ontology.vocabulary import FIELD, RDF, RDFS, SQ, TYPE
from sequela.queries.causes.phrases import report_phrase
from sequela.queries.index import Index

_TOLLS = {"deaths": (TYPE.Death, TYPE.Killing), "injuries": (TYPE.Injury,)}
_NAME_BEFORE = re.compile(r"(?<![\w'’-])(?:(?!(?:The|An?|In|On|It) )(?:[A-Z][\w'’-]*|\d{4}) )+$")
_NAME_AFTER = re.compile(r"(?: [A-Z][\w-]+)*")
_NAME_LETTERS = 60
_ARTICLE_FIELDS = (FIELD.article, FIELD.Article, FIELD.ARTICLE)
_REFERRED_TO = """SELECT DISTINCT ?incident {
    { VALUES ?date { %s } LATERAL { ?document sq:date ?date } } UNION { ?document a sq:UndatedDocument }
    LATERAL { GRAPH ?document { ?report sq:action [] } }
    LATERAL { { ?report sq:incident ?incident } UNION { ?report sq:concerns ?incident } }
    FILTER isIRI(?incident)
}"""


class Frame(NamedTuple):
    first: int
    last: int
    """Both in days since 1970."""
    is_stated: bool


class Archive:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.references: dict[str, list[Reference]] = {}
        """By incident, for those that have been read. One for each document."""
        self.undated: set[str] = set()
        """The documents among them that have no day, and so count for nothing."""
        self.frame, self.published = cache(self._frame), cache(self._published)
        self._of_type = cache(self._incidents_of_type)
        self.types_below = cache(lambda top: frozenset(index.below([top], RDFS.subClassOf)))

    def incident_of(self, node: str) -> str | None:
        """From itself, one of its reports, or a document whose main event it is."""
        index = self.index
        if index.is_a(node, SQ.Incident):
            return node
        report = index.value(node, SQ.mainEvent) or node
        return index.value(report, SQ.incident) or index.value(report, SQ.concerns)

    def incidents(self, types: Iterable[str]) -> list[str]:
        """Those with a report of one of these types or their subtypes."""
        below = {each for top in types for each in self.types_below(top)}
        return sorted({incident for each in below for incident in self._of_type(each)})

    def referred_to(self, first: int, last: int) -> set[str]:
        """The incidents that documents of these days, or of no one day, report, deny or allege."""
        frames = ((iri, self.frame(iri)) for iri in self.index.subjects(SQ.basis, SQ.DocumentDate))
        dates = (iri for iri, at in frames if not at or at.first != at.last or first <= at.first <= last)
        query = _REFERRED_TO % " ".join(f"<{iri}>" for iri in dates)
        return {row[0].value for row in select(self.index.snapshot, query)}

    def opening(self, incident: str) -> tuple[str, tuple[str, ...]]:
        """The text and places that `happening` would give, in a small part of the time."""
        reports = self._reports(incident)
        return self.sentence(reports[0]), self._places(reports)

    def ties(self) -> tuple[dict[str, str], int]:
        """The article of each incident that has one, and how many ties lead to none. A curator's beats a column's."""
        found: dict[str, str] = {}
        loose = 0
        for predicate in (*_ARTICLE_FIELDS, SQ.article):
            for node in sorted(set(self.index.subjects(predicate, None)), reverse=True):
                title, incident = article_title(self.index.value(node, predicate) or ""), self.incident_of(node)
                if title and incident:
                    found[incident] = title
                else:
                    loose += 1
        return found, loose

    def happening(self, incident: str, article: str | None = None) -> Happening:
        index, reports = self.index, self._reports(incident)
        self.references[incident] = sorted(self._references([*reports, *index.subjects(SQ.concerns, incident)]))
        types = Counter(iri for report in reports for iri in index.values(report, RDF.type) if iri in TYPE)
        # Of "an accident" and "a plane crash", the narrower says more.
        narrowest = [iri for iri in types if self.types_below(iri).isdisjoint(types.keys() - {iri})]
        category = TYPE.local_name(max(narrowest, key=types.__getitem__)) if narrowest else UNSORTED
        places = self._places(reports)
        name = article.replace("_", " ") if article else self._name(reports[0], places)
        date, text = self._date(reports), self.sentence(reports[0])
        impact = self._tolls(reports)
        strengths = (magnitude(*self._trigger(report)) for report in reports if TYPE.Earthquake in types)
        if strength := next(filter(None, strengths), 0):
            impact["magnitude"] = strength
        return Happening(name, (category,), date, article, incident, places, None, impact, text)

    def is_news(self, incident: str) -> bool:
        """Whether the document that first tells of it is about it, and does not only mention it."""
        index, first = self.index, self._first_report(incident)
        main = index.value(self.document(first), SQ.mainEvent)
        return bool(main) and (
            index.value(str(main), SQ.incident) == incident or main in index.values(first, SQ.causes)
        )

    def span(self) -> tuple[int, int] | None:
        """The first and last day that any document has."""
        frames = map(self.frame, self.index.subjects(SQ.basis, SQ.DocumentDate))
        days = [frame.first for frame in frames if frame and frame.first == frame.last]
        return (min(days), max(days)) if days else None

    def sentence(self, report: str) -> str:
        sentence = self.index.value(report, SQ.sentence)
        return " ".join(((sentence and self.index.value(sentence, SQ.text)) or "").split())

    def document(self, report: str) -> str:
        return self.index.space("document")[self.index.space("event").local_name(report).rpartition("/")[0]]

    def _incidents_of_type(self, kind: str) -> set[str]:
        reports = self.index.subjects(RDF.type, kind)
        return {incident for report in reports if (incident := self.index.value(report, SQ.incident))}

    def _reports(self, incident: str) -> list[str]:
        first = self._first_report(incident)
        return sorted(self.index.subjects(SQ.incident, incident), key=lambda report: (report != first, report))

    def _first_report(self, incident: str) -> str:
        return self.index.space("event")[self.index.space("incident").local_name(incident)]

    def _trigger(self, report: str) -> tuple[str, int, int]:
        """Its document's text, and the offsets that its IRI ends in."""
        start, end = map(int, report.rpartition("/")[2].split("-"))
        return self.index.value(self.document(report), SQ.text) or "", start, end

    def _frame(self, iri: str | None) -> Frame | None:
        facts = self.index.facts(iri) if iri else {}
        if SQ.earliest not in facts or SQ.latest not in facts:
            return None
        first, last = (day_number(int(facts[bound])) for bound in (SQ.earliest, SQ.latest))
        return Frame(first, last, facts.get(SQ.basis) == SQ.StatedTime)

    def _published(self, document: str) -> Frame | None:
        return self.frame(self.index.value(document, SQ.date))

    def _references(self, reports: list[str]) -> Iterator[Reference]:
        for document, report in {self.document(report): report for report in reversed(reports)}.items():
            if (frame := self.published(document)) and frame.first == frame.last:
                yield Reference(frame.first, document, report)
            else:
                self.undated.add(document)

    def _date(self, reports: list[str]) -> str | None:
        """The first report's, narrowed to a day that a later one states, or else to that of its own document."""
        frames = [self.frame(self.index.value(report, SQ.timeFrame)) for report in reports]
        if (own := frames[0]) is None:
            return None
        stated = [frame for frame in frames if frame and frame.is_stated]
        for frame in (own, *stated, self.published(self.document(reports[0]))):
            if frame and own.first <= frame.first == frame.last <= own.last:
                return _iso(frame.first)
        first, last = _iso(own.first), _iso(own.last)
        return first[:-3] if first[:-3] == last[:-3] else first[:-6]

    def _places(self, reports: list[str]) -> tuple[str, ...]:
        """Those of the first report that has any, and what later ones name inside them."""
        named = [sorted(self.index.values(report, SQ.place)) for report in reports]
        first = next(filter(None, named), [])
        inside = (place for places in named for place in places if not holders(place).isdisjoint(first))
        return tuple(dict.fromkeys([*first, *inside]))

    def _name(self, report: str, places: tuple[str, ...]) -> str:
        phrase, (text, start, end) = report_phrase(report, self.index), self._trigger(report)
        if phrase == text[start:end]:  # a bare noun may be part of a name: "1989 Loma Prieta earthquake"
            before = _NAME_BEFORE.search(text, max(start - _NAME_LETTERS, 0), start)
            after = _NAME_AFTER.match(text, end, end + _NAME_LETTERS) if phrase.istitle() else None
            phrase = text[before.start() if before else start : after.end() if after else end]
        labels = [self.index.label(place) for place in places[:2]]
        return f"{phrase} ({', '.join(labels)})" if labels and labels[0] not in phrase else phrase

    def _tolls(self, reports: list[str]) -> dict[str, float]:
        """The highest number of dead and of injured among the effects that its reports give."""
        index, tolls = self.index, dict[str, float]()
        for effect in (each for report in reports for each in index.values(report, SQ.causes)):
            types = set(index.values(effect, RDF.type))
            for name, tops in _TOLLS.items():
                if any(types & self.types_below(top) for top in tops):
                    victims = index.values(effect, SQ.object) or index.values(effect, SQ.actor)
                    for number in (float(each) for victim in victims for each in index.values(victim, SQ.number)):
                        tolls[name] = max(tolls.get(name, 0), number)
        return tolls


def _iso(day: int) -> str:
    """NumPy writes the years before the common era with fewer than four digits."""
    date = iso_day(day)
    return "-" + date[1:].zfill(10) if date[0] == "-" else date

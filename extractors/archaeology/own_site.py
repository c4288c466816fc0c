"""Where a record speaks of its own site: by name, as "the broch" or "the site", or by saying nothing at all."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from sequela.extractors.archaeology.labels import FIELDWORK, PLACES
from sequela.extractors.grounding.spelling import name_key, word_set
from sequela.extractors.records import Document, Entity, Event, Site, Span
from sequela.ontology.morphology import noun_lemma

_BRACKETS = re.compile(r"\([^()]*\)")
_NAME_PARTS = re.compile(r"[,|;()]")
_SMALL_WORDS = word_set("the of at site")
_DEFINITE = re.compile(r"\b(?:the|this) (?:(?!of |other |second |nearby |adjacent )[\w-]+ )?$", re.IGNORECASE)
_NAMED_AFTER = re.compile(r" (?:at|of|on|near) [A-Z]")
_THE_SITE = re.compile(
    r"\b(?:(?:the|this) (?:site|monument)\b(?! (?:of|at|for|code|plan|records?|archive)\b)|(?<=on[ -])site\b|here\b)",
    re.IGNORECASE,
)
_LOCATING = re.compile(
    r"\b(?:at|on|in|from|onto|within|across|over|throughout|(?:part|side|end|corner|edge|half|area|centre)s? of)[ -]$",
    re.I,
)
_BESIDE = re.compile(
    r"\b(?:near|beside|opposite|outside|(?:adjacent|close|next) to|(?:north|south|east|west) of) $", re.I
)
_ELSEWHERE = re.compile(r"\b(?:similar|parallel|compar|cf\b|elsewhere|nearby|other sites?|examples?\b)", re.IGNORECASE)
_AUXILIARIES = r"(?:(?:is|was|has|had|will|be|been|being|then|now|not|never|first|later|since|part|also|\w+ly)[ -])*"
_NO_SUBJECT = re.compile(rf"(?:(?:(?:in|by|during) [^,]{{1,25}},? )?(?:it|this) )?{_AUXILIARIES}", re.IGNORECASE)
_NEXT_VERB = re.compile(rf"(?:[,;]|\band|\bbut) {_AUXILIARIES}$", re.IGNORECASE)
_BETWEEN = re.compile(rf",? (?:of |and \w+ |which )?{_AUXILIARIES}", re.IGNORECASE)
_FINDING = word_set("discover find identify locate notice recognise rediscover")
_OF = re.compile(r" of (?!the site\b|this site\b)", re.IGNORECASE)
_LONGEST_SENTENCE = 2000


class SiteUse(NamedTuple):
    span: Span
    use: Literal["patient", "place"]


class OwnSite:
    def __init__(self, document: Document, site: Site) -> None:
        self._document, self._text, self._site = document, document.text, site
        self._kinds = _kinds(site.types)
        self._names = _names(site.name or "", self._kinds)

    def mark(self, entities: Sequence[Entity]) -> list[Entity]:
        if not self._site.name and not self._kinds:
            return list(entities)
        return [entity._replace(own_site=True) if self._is_own(entity) else entity for entity in entities]

    def _is_own(self, entity: Entity) -> bool:
        text, (start, end) = self._text, entity.span
        if entity.label == "SITENAME":
            return _bare(name_key(text[start:end]), self._kinds) in self._names
        if entity.label in PLACES:
            return name_key(text[start:end]) == name_key(self._site.name or "")
        if entity.label != "SITETYPE" or (text[end - 1] in "sS" and not text.endswith("ss", start, end)):
            return False
        start = min([start, *(period.span.start for period in entity.periods)])
        if not _DEFINITE.search(text, max(0, start - 30), start) or _NAMED_AFTER.match(text, end):
            return False
        head = entity.span.of(text).lower().rpartition(" ")[2]
        return entity.term in self._site.terms or head in (self._kinds or self._heads)

    @cached_property
    def _heads(self) -> set[str]:
        """For a site with no type, the words that its name may give it by: "Mousa Broch", "Broch of Gurness"."""
        first = _NAME_PARTS.split(self._site.name or "")[0]
        return set(re.split(" (?:of|at) ", name_key(first))[0].split()[-1:])

    def uses(self, events: Sequence[Event], *, follows_object: bool) -> Iterator[SiteUse | None]:
        """What the site is to each event of one sentence, unless an entity stands for it or the event was elsewhere.

        `follows_object` says that the text before is of an artefact, which an unspoken subject would then be.
        """
        text, (start, end) = self._text, events[0].sentence
        if end - start > _LONGEST_SENTENCE:
            yield from (None for _ in events)
            return
        mentions = [Span(*found.span()) for found in _THE_SITE.finditer(text, start, end)]
        said = [span for span in mentions if not _BESIDE.search(text, max(0, span.start - 15), span.start)]
        is_elsewhere = not said and bool(mentions or _ELSEWHERE.search(text, start, end))
        before: SiteUse | None = None
        for event in events:
            trigger = event.trigger
            entities = [each.entity for each in event.arguments if each.entity and each.slot in ("patient", "place")]
            has_patient = any(each.slot == "patient" for each in event.arguments)
            if any(entity.own_site for entity in entities):
                use = None
            elif before and not has_patient and event.kind != "FIND" and self._shares_subject(trigger):
                use = SiteUse(before.span if before.span in said else trigger, "patient")
            elif said:
                nearest = min(said, key=lambda span: abs(span.start - trigger.start))
                use = self._spoken(event, nearest, may_be_patient=not has_patient)
            elif is_elsewhere or not all(map(self._is_local, entities)):
                use = None
            else:
                is_subject = not follows_object and _NO_SUBJECT.fullmatch(text, start, trigger.start) is not None
                use = self._implied(event, has_patient, is_subject=is_subject)
            before = use if use and use.use == "patient" and not event.nominal else None
            yield use

    def _shares_subject(self, trigger: Span) -> bool:
        """As "destroyed" does in "The site was dug in 1900 and later destroyed"."""
        return _NEXT_VERB.search(self._text, max(0, trigger.start - 40), trigger.start) is not None

    def _spoken(self, event: Event, span: Span, *, may_be_patient: bool) -> SiteUse | None:
        text = self._text
        if span.of(text).lower() in ("here", "site") or _LOCATING.search(text, max(0, span.start - 15), span.start):
            return SiteUse(span, "place")
        first, second = sorted((span, event.trigger))
        is_next = _BETWEEN.fullmatch(text, first.end, max(first.end, second.start))
        # "The site produced nothing" does not find the site, as "the site was discovered" does.
        if may_be_patient and is_next and (event.kind != "FIND" or event.action in _FINDING):
            return SiteUse(span, "patient")
        return SiteUse(span, "place") if event.kind in FIELDWORK else None

    def _implied(self, event: Event, has_patient: bool, *, is_subject: bool) -> SiteUse | None:
        is_bare_noun = event.nominal and event.kind in FIELDWORK and not _OF.match(self._text, event.trigger.end)
        if not has_patient and event.kind != "FIND" and (is_bare_noun or is_subject):
            return SiteUse(event.trigger, "patient")
        # Things are described, and objects made and altered, far from where they are found.
        patients = [each.entity for each in event.arguments if each.entity and each.slot == "patient"]
        is_built = event.kind in ("CREATION", "ALTERATION") and any(each.label == "SITETYPE" for each in patients)
        return SiteUse(event.trigger, "place") if event.kind in FIELDWORK or is_built else None

    def _is_local(self, entity: Entity) -> bool:
        """It is no named place, or one that the record's fields name too, as they may its parish."""
        return entity.label not in PLACES or f" {name_key(entity.span.of(self._text))} " in self._field_words

    @cached_property
    def _field_words(self) -> str:
        values = [self._site.name, self._document.title]
        for value in self._document.fields.values():
            values += value.values() if isinstance(value, dict) else [value]
        return f" {' | '.join(name_key(value) for value in values if isinstance(value, str) and len(value) < 200)} "


def without_qualifiers(site_type: str) -> str:
    """BROCH for "BROCH (IRON AGE)(POSSIBLE)"."""
    return " ".join(_BRACKETS.sub(" ", site_type).split())


@lru_cache(maxsize=1024)
def _kinds(types: tuple[str, ...]) -> frozenset[str]:
    """Their head words, in the singular."""
    return frozenset(noun_lemma(word, "NNS") for each in types for word in without_qualifiers(each).split()[-1:])


@lru_cache(maxsize=1024)
def _names(name: str, kinds: frozenset[str]) -> frozenset[str]:
    """The whole name and each part of it, since archives put the island or the county in."""
    return frozenset(_bare(name_key(part), kinds) for part in (name, *_NAME_PARTS.split(name)) if part.strip())


def _bare(key: str, kinds: frozenset[str]) -> str:
    """The same for "Broch of Gurness", "Gurness broch" and "Gurness", where the site is a broch."""
    return " ".join(word for word in key.split() if word not in kinds and word not in _SMALL_WORDS) or key

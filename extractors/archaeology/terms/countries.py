"""Which country of Britain and Ireland a point is in, which decides periods' years and whose thesaurus applies."""

import re
from itertools import pairwise

from sequela.ontology.world.gazetteer import iri_of

ENGLAND, SCOTLAND, WALES, IRELAND, MAN = map(iri_of, ("6269131", "2638360", "2634895", "2963597", "3042225"))
"""Ireland is the whole island."""
UNITED_KINGDOM = iri_of("2635167")
ABROAD = "abroad"

# Latitudes and longitudes. The outlines run well out to sea, and follow the land borders to about 5 km.
_OUTLINES = {
    IRELAND: ((51, -11), (51.5, -6.2), (54.2, -5.2), (54.6, -5.3), (55.2, -5.95), (55.5, -6.4), (55.6, -11)),
    MAN: ((53.9, -5), (54, -4.2), (54.5, -4.2), (54.4, -4.8)),
    SCOTLAND: (
        (54.5, -5.2), (54.6, -3.9), (54.96, -3.35), (54.98, -3.05), (55.05, -3.02), (55.19, -2.7), (55.35, -2.47),
        (55.47, -2.17), (55.63, -2.33), (55.76, -2.09), (55.82, -2), (61.2, 0), (61.2, -9), (55.5, -9),
    ),
    WALES: (
        (51.3, -5.9), (51.33, -3.1), (51.6, -2.66), (51.83, -2.66), (51.93, -2.98), (52.07, -3.12), (52.27, -2.97),
        (52.36, -3.02), (52.45, -3.22), (52.55, -3.11), (52.75, -3.02), (52.8, -3.15), (52.93, -3.05),
        (52.92, -2.73), (52.99, -2.74), (53.16, -2.92), (53.25, -3.07), (53.4, -3.3), (53.6, -5),
    ),
    ENGLAND: ((49.7, -6.8), (50.4, 0.5), (51.1, 1.6), (53, 2.2), (56, -1), (55.5, -5), (51, -6)),
}  # fmt: skip
_WORDS = {
    ENGLAND: re.compile(r"\b(?:england|english|eh|fish)\b", re.IGNORECASE),
    SCOTLAND: re.compile(r"\b(?:scotland|scottish|rcahms)\b", re.IGNORECASE),
    WALES: re.compile(r"\b(?:wales|welsh|cymru|rcahmw)\b", re.IGNORECASE),
    IRELAND: re.compile(r"\b(?:ireland|irish)\b", re.IGNORECASE),
}


def country_at(lat: float, lon: float) -> str:
    """The IRI of the country, or ABROAD."""
    return next((country for country, outline in _OUTLINES.items() if _holds(outline, lat, lon)), ABROAD)


def country_in(title: str) -> str | None:
    """The one country that a thesaurus' title names. FISH's thesauri are England's."""
    named = [country for country, words in _WORDS.items() if words.search(title)]
    return named[0] if len(named) == 1 else None


def _holds(outline: tuple[tuple[float, float], ...], lat: float, lon: float) -> bool:
    """A line due east from a point inside crosses the outline an odd number of times."""
    crossings = sum(
        (lat1 > lat) != (lat2 > lat) and lon < lon1 + (lat - lat1) * (lon2 - lon1) / (lat2 - lat1)
        for (lat1, lon1), (lat2, lon2) in pairwise((*outline, outline[0]))
    )
    return crossings % 2 == 1

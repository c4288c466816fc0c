"""The organisations that one record names, with acronyms joined to what they stand for."""

from collections.abc import Iterable
from functools import lru_cache

from sequela.extractors.grounding.names.acronyms import is_acronym
from sequela.extractors.grounding.names.known import KnownNames
from sequela.extractors.grounding.names.mentions import FUNCTION_WORDS
from sequela.extractors.grounding.spelling import name_key, normalise_name, without_legal_form, word_set
from sequela.extractors.records import Referent

NATIONAL = {
    "BM": "British Museum",
    "HES": "Historic Environment Scotland",
    "NMAS": "National Museum of Antiquities of Scotland",
    "NMI": "National Museum of Ireland",
    "OPW": "Office of Public Works",
    "OS": "Ordnance Survey",
    "PAS": "Portable Antiquities Scheme",
    "RCAHMS": "Royal Commission on the Ancient and Historical Monuments of Scotland",
    "RCAHMW": "Royal Commission on the Ancient and Historical Monuments of Wales",
    "RCHME": "Royal Commission on the Historical Monuments of England",
}
"""Records use these without ever spelling them out."""
_GENERIC = word_set(
    "archaeological archaeology board borough city college commission committee company corporation council county "
    "department district library local ministry museum national office parish school service society town trust unit "
    "university"
)


class Bodies:
    def __init__(self, names: Iterable[str], known: KnownNames) -> None:
        self._known = known
        self._spelled_out: dict[str, set[str]] = {}
        for name in map(_spelled, names):
            for letters in _initials(name):
                self._spelled_out.setdefault(letters, set()).add(name)

    def referent_of(self, written: str) -> Referent:
        name = short = _spelled(written.upper() if written.upper() in NATIONAL else written)
        if is_acronym(name):
            in_full = self._spelled_out.get(name, ())
            name = next(iter(in_full)) if len(in_full) == 1 else NATIONAL.get(name, name)
        curated = self._known.curated(short) or self._known.curated(name)
        if curated and curated.kind == "Organisation":
            return curated
        is_generic = _GENERIC.issuperset(name_key(name).split()) and name != "National Trust"
        return Referent("Organisation", name, local=len(name) < 3 or is_generic)


@lru_cache(maxsize=4096)
def _spelled(written: str) -> str:
    return without_legal_form(normalise_name(written, "Organisation"))


@lru_cache(maxsize=4096)
def _initials(name: str) -> frozenset[str]:
    """With and without the small words."""
    words = name_key(name).split()
    forms = (words, [word for word in words if word not in FUNCTION_WORDS])
    return frozenset("".join(word[0] for word in form).upper() for form in forms if len(form) > 1)

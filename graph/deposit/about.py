"""What an archive says of its deposit."""

import re
from typing import NamedTuple

from pyoxigraph import NamedNode

from sequela.extractors.readers.cleaning import clean_text

_CREATIVE_COMMONS = re.compile(r"cc-(by(?:-nc)?(?:-sa|-nd)?)-([34]\.0)")
_LICENCES = {
    "cc0": "https://creativecommons.org/publicdomain/zero/1.0/",
    "cc0-1.0": "https://creativecommons.org/publicdomain/zero/1.0/",
    "odbl-1.0": "https://opendatacommons.org/licenses/odbl/1-0/",
    "ogl-uk-3.0": "https://www.nationalarchives.gov.uk/doc/open-government-licence/version/3/",
}


class About(NamedTuple):
    title: str | None = None
    publisher: str | None = None
    """A name or an IRI."""
    licence: str | None = None
    """An IRI, an identifier such as CC-BY-4.0, or words."""
    description: str | None = None
    identifier: str | None = None

    def tidied(self) -> "About":
        """Each on one line, as bag-info.txt needs."""
        return About(*(" ".join(clean_text(str(value or "")).split()) or None for value in self))


def as_iri(value: str) -> str | None:
    """None for words, even those such as "Copyright:2020" that have an IRI's form."""
    try:
        return NamedNode(value).value if re.match(r"(?i)https?://|urn:", value) else None
    except ValueError:
        return None


def licence_iri(licence: str) -> str | None:
    key = licence.lower().replace(" ", "-")
    if found := _CREATIVE_COMMONS.fullmatch(key):
        return f"https://creativecommons.org/licenses/{found[1]}/{found[2]}/"
    return _LICENCES.get(key) or as_iri(licence)

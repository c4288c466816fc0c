"""The IRIs of a store's data, all beneath its base."""

import re
from urllib.parse import quote, unquote

from pyoxigraph import NamedNode

from sequela.extractors.records import Referent, Span
from sequela.ontology.errors import SequelaError
from sequela.ontology.vocabulary import PREFIXES

DEFAULT_BASE = "https://example.org/sequela/"
BUILT_IN_BASE = "https://w3id.org/sequela/built-in/"
"""Of the rules that come with Sequela."""

_KINDS = (
    "document", "event", "mention", "sentence", "entity", "link", "incident", "graph",
    "node", "learned", "effect", "precedent", "prediction", "site",
)  # fmt: skip


class Names:
    def __init__(self, base: str = DEFAULT_BASE) -> None:
        try:
            NamedNode(base)
        except ValueError as error:
            raise SequelaError(f"the base {base!r} is not an IRI ({error}); write it like {DEFAULT_BASE}") from None
        self.base = base if base.endswith(("/", "#", ":")) else base + "/"
        self.ontology_graph = self.base + "graph/ontology"
        self.shared_graph = self.base + "graph/shared"
        """Entities, time frames and extractors: whatever many documents point to."""
        self.prefixes = PREFIXES | {kind: f"{self.base}{kind}/" for kind in _KINDS} | {"builtin": BUILT_IN_BASE}

    def document(self, collection: str, id: str) -> str:
        """The IRI of the document and of its graph. A slash in the id is escaped, so no two documents share one."""
        return self.of("document", *collection.split("/"), id)

    def filed_as(self, document: str) -> tuple[str, str]:
        """The collection and id that gave a document's IRI."""
        *collection, id = map(unquote, document.removeprefix(self.prefixes["document"]).split("/"))
        return "/".join(collection), id

    def part(self, kind: str, document: str, span: Span) -> str:
        """The IRI of an event, mention or sentence, which depends on nothing but its document and offsets."""
        return f"{self.base}{kind}/{document.removeprefix(self.prefixes['document'])}/{span.start}-{span.end}"

    def link(self, document: str, cause: Span, effect: Span) -> str:
        return f"{self.part('link', document, cause)}/{effect.start}-{effect.end}"

    def entity(self, referent: Referent, document: str = "") -> str:
        """`document` is the IRI of the one that names it, which a local referent needs."""
        if referent.iri:
            return referent.iri
        iri = self.of("entity", referent.kind.lower(), referent.name.replace(" ", "_"))
        return f"{iri}/{document.removeprefix(self.prefixes['document'])}" if referent.local else iri

    def of(self, *segments: str) -> str:
        return self.base + "/".join(map(_segment, segments))


_PLAIN = re.compile(r"[\w-][\w.-]*", re.ASCII)


def _segment(name: str) -> str:
    if _PLAIN.fullmatch(name):
        return name
    # Clients take "." and ".." for steps along the path.
    return name.replace(".", "%2E") if name in (".", "..") else quote(name, safe="")

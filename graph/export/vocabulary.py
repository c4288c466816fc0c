"""The namespaces again, giving IRIs as N-Triples writes them."""

from sequela.ontology import vocabulary


class Terms(vocabulary.Namespace):
    """A namespace whose IRIs have their angle brackets."""

    def __init__(self, namespace: vocabulary.Namespace | str) -> None:
        super().__init__(f"<{namespace}")

    def __getitem__(self, name: str) -> str:
        return f"{self.iri}{name}>"

    def __getattr__(self, name: str) -> str:
        term = self.__dict__[name] = super().__getattr__(name) + ">"
        return term

    def local_name(self, iri: str) -> str:
        return iri[len(self.iri) : -1]

    def each(self, names: str) -> frozenset[str]:
        return frozenset(self[name] for name in names.split())


BODY, CRM, DCTERMS, FIELD = map(Terms, (vocabulary.BODY, vocabulary.CRM, vocabulary.DCTERMS, vocabulary.FIELD))
GEO, GN, RDF, RDFS = map(Terms, (vocabulary.GEO, vocabulary.GN, vocabulary.RDF, vocabulary.RDFS))
ROLE, SKOS, SLOT, SQ = map(Terms, (vocabulary.ROLE, vocabulary.SKOS, vocabulary.SLOT, vocabulary.SQ))
TYPE, VN, WGS84 = map(Terms, (vocabulary.TYPE, vocabulary.VN, vocabulary.WGS84))
CRM_FAMILY = tuple(f"<{each}" for each in (vocabulary.CRM, vocabulary.CRMARCHAEO, vocabulary.CRMSCI))
"""What the terms of CIDOC CRM and of its extensions begin with."""

"""Every namespace that Sequela uses. The w3id.org addresses are names only: they are not yet registered."""


class Namespace:
    """Makes IRIs as plain strings: `SQ.actor`, or `VN["murder-42.1"]` for a name that is no identifier.

    Not a subclass of str, whose methods would hide terms such as `title` and `count`.
    """

    def __init__(self, iri: str) -> None:
        self.iri = iri

    def __getitem__(self, name: str) -> str:
        return self.iri + name

    def __getattr__(self, name: str) -> str:
        if name.startswith("_"):
            raise AttributeError(name)
        # Kept as a true attribute, which is ten times quicker to find again.
        term = self.__dict__[name] = self.iri + name
        return term

    def __contains__(self, iri: str) -> bool:
        return iri.startswith(self.iri)

    def __str__(self) -> str:
        return self.iri

    def __repr__(self) -> str:
        return f"Namespace({self.iri!r})"

    def local_name(self, iri: str) -> str:
        return iri.removeprefix(self.iri)


SQ = Namespace("https://w3id.org/sequela/core#")
VN = Namespace("https://w3id.org/sequela/verbnet/")
ROLE = Namespace("https://w3id.org/sequela/role/")
TYPE = Namespace("https://w3id.org/sequela/type/")
LEX = Namespace("https://w3id.org/sequela/lexicon#")
FIELD = Namespace("https://w3id.org/sequela/field/")
BODY = Namespace("https://w3id.org/sequela/body/")
KIND = Namespace("https://w3id.org/sequela/kind/")
PLACE = Namespace("https://w3id.org/sequela/place/")  # for those whose GeoNames id no source gives
HERITAGE = Namespace("https://w3id.org/sequela/heritage/")
RULE = Namespace("https://w3id.org/sequela/rule/")
SLOT = Namespace("https://w3id.org/sequela/slot/")  # for those of a user's own model

CRM = Namespace("http://www.cidoc-crm.org/cidoc-crm/")
CRMARCHAEO = Namespace("http://www.cidoc-crm.org/extensions/crmarchaeo/")
CRMSCI = Namespace("http://www.cidoc-crm.org/extensions/crmsci/")
DCAT = Namespace("http://www.w3.org/ns/dcat#")
DCTERMS = Namespace("http://purl.org/dc/terms/")
FOAF = Namespace("http://xmlns.com/foaf/0.1/")
GEO = Namespace("http://www.opengis.net/ont/geosparql#")
GEONAMES = Namespace("https://sws.geonames.org/")
GN = Namespace("https://www.geonames.org/ontology#")
OA = Namespace("http://www.w3.org/ns/oa#")
OWL = Namespace("http://www.w3.org/2002/07/owl#")
PROV = Namespace("http://www.w3.org/ns/prov#")
RDF = Namespace("http://www.w3.org/1999/02/22-rdf-syntax-ns#")
RDFS = Namespace("http://www.w3.org/2000/01/rdf-schema#")
SD = Namespace("http://www.w3.org/ns/sparql-service-description#")
SEM = Namespace("http://semanticweb.cs.vu.nl/2009/11/sem/")
SKOS = Namespace("http://www.w3.org/2004/02/skos/core#")
SPDX = Namespace("http://spdx.org/rdf/terms#")
TIME = Namespace("http://www.w3.org/2006/time#")
VOID = Namespace("http://rdfs.org/ns/void#")
WGS84 = Namespace("http://www.w3.org/2003/01/geo/wgs84_pos#")
XSD = Namespace("http://www.w3.org/2001/XMLSchema#")

PREFIXES = {
    "sq": SQ.iri,
    "vn": VN.iri,
    "role": ROLE.iri,
    "type": TYPE.iri,
    "lex": LEX.iri,
    "field": FIELD.iri,
    "body": BODY.iri,
    "kind": KIND.iri,
    "place": PLACE.iri,
    "rule": RULE.iri,
    "heritage": HERITAGE.iri,
    "slot": SLOT.iri,
    "crm": CRM.iri,
    "crmarchaeo": CRMARCHAEO.iri,
    "crmsci": CRMSCI.iri,
    "dcterms": DCTERMS.iri,
    "geo": GEO.iri,
    "gn": GN.iri,
    "oa": OA.iri,
    "owl": OWL.iri,
    "prov": PROV.iri,
    "rdf": RDF.iri,
    "rdfs": RDFS.iri,
    "sem": SEM.iri,
    "skos": SKOS.iri,
    "time": TIME.iri,
    "wgs84": WGS84.iri,
    "xsd": XSD.iri,
}

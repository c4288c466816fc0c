import io

import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, parse, serialize

from sequela.extractors.readers.cleaning import clean_text
from sequela.graph.export.syntaxes import write_rdf
from sequela.graph.names import Names
from sequela.ontology.vocabulary import RDF, RDFS, SQ, XSD

FORMATS = {
    "nquads": ("nquads", RdfFormat.N_QUADS),
    "trig": ("trig", RdfFormat.TRIG),
    "ntriples": ("nt", RdfFormat.N_TRIPLES),
    "turtle": ("turtle", RdfFormat.TURTLE),
    "rdfxml": ("xml", RdfFormat.RDF_XML),
    "jsonld": ("json-ld", RdfFormat.JSON_LD),
}
PIECES = st.sampled_from([*"\"'\\<>&.#@ \n\r\t", "]]>", "^^", '"""', "&amp;", "_:b", "> .\n", "sq:", "\u2028"])
TEXTS = st.lists(st.characters() | PIECES, max_size=8).map("".join).map(clean_text)
NODES = TEXTS.filter(bool).map(lambda id: NamedNode(Names().document("wire", id)))
VALUES = NODES | st.one_of(
    st.builds(Literal, TEXTS),
    st.builds(Literal, TEXTS, language=st.sampled_from(["en", "en-gb"])),
    st.builds(Literal, st.integers() | st.booleans()),
    st.builds(Literal, st.dates().map(str), datatype=st.just(NamedNode(XSD.date))),
)
PROPERTIES = st.sampled_from([SQ.text, RDFS.label, RDF.type, "https://example.com/own#café"]).map(NamedNode)


def read_by_rdflib(data, format):
    return {quad[:3] for quad in rdflib.Dataset().parse(io.BytesIO(data), format=format).quads()}


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@settings(max_examples=25)
@given(st.sets(st.builds(Quad, NODES, PROPERTIES, VALUES, NODES), min_size=1, max_size=5))
def test_any_quads_come_back_from_every_format(quads):
    nquads = serialize(sorted(quads, key=lambda quad: (str(quad.graph_name), str(quad))), format=RdfFormat.N_QUADS)
    wanted = read_by_rdflib(nquads, "nquads")
    for format, (in_rdflib, in_oxigraph) in FORMATS.items():
        write_rdf([nquads], stream := io.BytesIO(), format)
        assert read_by_rdflib(stream.getvalue(), in_rdflib) == wanted, format
        back = set(parse(stream.getvalue(), in_oxigraph))
        assert {quad.triple for quad in back} == {quad.triple for quad in quads}, format
        assert back == quads or format not in ("nquads", "trig"), format

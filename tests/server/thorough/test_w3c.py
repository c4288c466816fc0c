"""The W3C's protocol tests, from the folder that SEQUELA_W3C names: sparql/sparql11 in w3c/rdf-tests."""

import os
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pyoxigraph
import pytest
from rdflib import RDF, RDFS, Graph, Namespace

from sequela.graph.folder import StoreFolder
from sequela.graph.writer import open_writer
from served import serving

MF = Namespace("http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#")
UT = Namespace("http://www.w3.org/2009/sparql/tests/test-update#")
HT = Namespace("http://www.w3.org/2011/http#")
CNT = Namespace("http://www.w3.org/2011/content#")

if not os.environ.get("SEQUELA_W3C"):
    pytest.skip("name the W3C's tests: make test-server W3C=FOLDER", allow_module_level=True)

MANIFEST = Graph().parse(Path(os.environ["SEQUELA_W3C"], "protocol", "manifest.ttl").resolve())
TESTS = {test.partition("#")[2]: test for test in sorted(MANIFEST.subjects(RDF.type, MF.ProtocolTest))}
UPDATES = [name for name in TESTS if name.startswith("update_")]


@pytest.fixture(scope="module")
def endpoint(tmp_path_factory):
    """The graphs have the W3C's names, which `sequela import` would not give them."""
    path = tmp_path_factory.mktemp("w3c") / "store"
    graphs = {MANIFEST.value(d, RDFS.label): MANIFEST.value(d, UT.graph) for d in MANIFEST.objects(None, UT.graphData)}
    with open_writer(StoreFolder(path)) as writer:
        for name, file in graphs.items():
            writer.store.load(path=url2pathname(urlsplit(file).path), to_graph=pyoxigraph.NamedNode(str(name)))
        writer.note(list(map(str, graphs)))
    with serving(path) as running:
        yield running


def exchanges(server, name):
    for request in MANIFEST.items(MANIFEST.value(MANIFEST.value(TESTS[name], MF.action), HT.requests)):
        headers = {
            str(MANIFEST.value(header, HT.fieldName)): str(MANIFEST.value(header, HT.fieldValue))
            for header in MANIFEST.items(MANIFEST.value(request, HT.headers))
        }
        body = MANIFEST.value(request, HT.body)
        content = body and str(MANIFEST.value(body, CNT.chars)).encode(MANIFEST.value(body, CNT.characterEncoding))
        method, path = (str(MANIFEST.value(request, each)) for each in (HT.methodName, HT.absolutePath))
        reply = server.request(method, path.replace("/sparql/", "/sparql", 1), content, **headers)
        yield reply, MANIFEST.value(request, HT.resp)


@pytest.mark.parametrize("name", [name for name in TESTS if name not in UPDATES])
def test_protocol(endpoint, name):
    ((reply, expected),) = exchanges(endpoint, name)
    assert f"{reply.status // 100}xx" in [status[-3:] for status in MANIFEST.objects(expected, MF.expectedStatus)]
    match str(MANIFEST.value(expected, MF.expectedFormat)):
        case "boolean":
            answer = MANIFEST.value(expected, MF.expectedBoolean)
            assert reply.json()["boolean"] in ((True, False) if answer is None else (answer.value,))
        case "tabular":
            assert "bindings" in reply.json()["results"]
        case "RDF":
            assert isinstance(reply.triples(), set)


@pytest.mark.parametrize("name", UPDATES)
def test_updates_are_refused(endpoint, name):
    reply, _ = next(exchanges(endpoint, name))
    assert reply.status == 403 and "read-only" in reply.text

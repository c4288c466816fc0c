import pytest

from served import serving
from support import NEWS, write

# It repeats a triple of the documents, and has what XML cannot carry.
_OWN = """
@prefix ex: <http://own.example/> .
<https://example.org/sequela/event/wire/plot/7-15> <https://w3id.org/sequela/core#action> "murder" .
ex:note ex:says "one\\r\\ntwo" , "=1+1" .
<https://example.org/sequela/own/caf\u00e9> ex:says "open" .
"""


@pytest.fixture(scope="session")
def served_path(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    (folder / "own.ttl").write_text(_OWN, "utf-8")
    write(folder / "store", NEWS).import_rdf(folder / "own.ttl")
    return folder / "store"


@pytest.fixture(scope="session")
def server(served_path):
    with serving(served_path, "--max-result", "1") as running:
        yield running

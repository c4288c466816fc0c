import pytest
from exportable import OWN_RDF, STORIES

import sequela
from support import write


@pytest.fixture(scope="session")
def archive_path(tmp_path_factory):
    """For tests that only read."""
    folder = tmp_path_factory.mktemp("export")
    (folder / "own.ttl").write_bytes(OWN_RDF.encode())
    write(folder / "store", STORIES).import_rdf(folder / "own.ttl")
    return folder / "store"


@pytest.fixture(scope="session")
def archive(archive_path):
    return sequela.Store(archive_path)

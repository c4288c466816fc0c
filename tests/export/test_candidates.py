import io

import pytest

from sequela.graph.export.selection import Selection
from support import visit, write

FILTERS = [
    {"sources": ["late", "daily lamp", "finds"]},
    {"sources": "beacon.example", "since": 1066, "until": 1066},
    {"since": "2013-06-02"},
    {"since": 1880, "until": 1900},
    {"until": 2100},
    {"domain": "news"},
    {"domain": "archaeology"},
]


def lines(store, **options):
    stream = io.BytesIO()
    store.export(stream, **options)
    return sorted(stream.getvalue().splitlines())


@pytest.mark.parametrize("options", FILTERS)
def test_the_indexes_find_what_reading_every_document_does(archive, monkeypatch, options):
    found = lines(archive, **options)
    monkeypatch.setattr(Selection, "candidates", lambda self: None)
    assert found == lines(archive, **options)


@pytest.mark.parametrize("options", [{"sources": "post"}, {"since": 2021}])
def test_a_small_export_reads_no_other_document(tmp_path, monkeypatch, options):
    store = write(tmp_path, [visit("a", "Ana Ruiz"), visit("b", "Ben Oke", "2021-05-01", "post")])
    asked, read = [], Selection.document
    monkeypatch.setattr(Selection, "document", lambda self, iri: asked.append(iri) or read(self, iri))
    lines(store, **options)
    assert [iri.rpartition("/")[2] for iri in asked] == ["b"]

"""What travels to a cluster's workers. thorough/ has a real cluster."""

import pickle
import shutil
import sys

import pytest

import sequela
from sequela.cluster import parcels
from sequela.domains import choose_domain
from sequela.extractors.archaeology import tagging
from sequela.extractors.tagger.files import model_version
from sequela.pipeline import Setup

RECORD = [{"id": 1, "text": "Rebels seized the airport."}]


def test_a_parcel_needs_none_of_the_senders_files(tmp_path):
    here, there = tmp_path / "here", tmp_path / "there"
    model = shutil.copytree(tagging.SHIPPED, here / "model")
    for name in ("verbs.ttl", "a.ttl", "terms.nt"):
        (here / name).write_text(f"# {name}")
    settings = choose_domain("archaeology", model, 0.25, None)
    setup = Setup(settings, (here / "verbs.ttl", here / "a.ttl"), (here / "terms.nt",), "1")
    sent = pickle.dumps(parcels.pack(print, setup))
    shutil.rmtree(here)
    there.mkdir()
    found = pickle.loads(sent).unpack(there)
    assert str(here).encode() not in sent
    assert [file.read_text() for file in (*found.additions, *found.thesauri)] == [
        "# verbs.ttl",
        "# a.ttl",
        "# terms.nt",
    ]
    assert found.archaeology.version == settings.version and model_version(found.archaeology.model) == settings.weights
    assert parcels.pack(print, Setup(choose_domain("archaeology", None, None, None), (), (), "1")).contents == {}


def test_a_scheduler_needs_dask_and_takes_no_number_of_workers(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(sequela.SequelaError, match=r"pip install 'sequela\[cluster\]'"):
        sequela.Store(tmp_path).ingest(RECORD, scheduler="tcp://127.0.0.1:1")
    with pytest.raises(sequela.SequelaError, match="not both"):
        sequela.Store(tmp_path).ingest(RECORD, scheduler="tcp://127.0.0.1:1", workers=2)

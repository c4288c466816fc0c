"""Writes this release's sample store and its full export: `python tests/formats/write_sample.py`.

Run it once for a release that changes what a store holds. Older samples stay, and must go on opening.
"""

import json
import tarfile
import tempfile
from pathlib import Path
from unittest.mock import patch

import sequela
from sequela.graph import writer
from sequela.ontology import files

NEWS = [
    {"id": "quake", "date": "2010-02-27", "text": "Officials evacuated residents after an earthquake struck Santiago."},
    {"id": "raid", "date": "2011-05-02", "text": "Police said they arrested Ada Voss in Lima.", "topic": "crime"},
]
RECORD = {"id": "pin", "site_id": "1", "site_name": "Skelvoe", "text": "A bone pin was found by Mr A Cluness in 1887."}
ADDITION = """@prefix : <http://example.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:Raid a <http://www.w3.org/2002/07/owl#Class> ; rdfs:label "raid" ;
    rdfs:subClassOf <https://w3id.org/sequela/type/Attack> .
"""


def fill(path):
    (path / "additions").mkdir(parents=True)
    (path / "additions" / "local.ttl").write_text(ADDITION, "utf-8")
    store = sequela.Store(path)
    store.ingest(sequela.Reader(NEWS, collection="wire"))
    store.ingest(sequela.Reader([RECORD], collection="notes"), domain="archaeology")
    (said,) = (row["event"] for row in store.query('SELECT ?event { ?event sq:action "say" }'))
    store.review.reject(said, by="a curator", note="only a report")
    return store


def main():
    stem = Path(__file__).with_name(sequela.__version__)
    with tempfile.TemporaryDirectory() as folder, patch.object(writer, "files", wraps=files) as ontology:
        # The whole ontology would take megabytes. To a later release, any that is not its own is just an older one.
        ontology.ontology_files = lambda additions: [files.CORE, *additions]
        store = fill(path := Path(folder, "store"))
        store.export(f"{stem}.nq.xz")
        status = store.status()
        counts = {name: getattr(status, name) for name in ("documents", "events", "incidents", "links", "quads")}
        Path(f"{stem}.json").write_text(json.dumps(counts, indent=2) + "\n", "utf-8")
        with tarfile.open(f"{stem}.tar.xz", "w:xz") as archive:
            archive.add(path, "store", filter=portable)


def portable(entry):
    """RocksDB's logs tell of the machine, and nothing reads them."""
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
    return None if Path(entry.name).name.startswith("LOG") else entry


if __name__ == "__main__":
    main()

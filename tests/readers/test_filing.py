"""Which collection a file's records go to, within a run and from one run to the next."""

import shutil

from sample_files import read, saved, zipped
from sequela import Reader, Store
from sequela.graph.filing import filed
from sequela.graph.folder import StoreFolder
from sequela.graph.writer import open_writer
from support import Story, write

RAIN, SNOW = "id,text\n1,Rain fell.\n2,It stopped.\n", "id,text\n1,Snow fell.\n"


def test_files_of_one_name_keep_their_rows(tmp_path):
    files = {"2019/wire/a.csv": RAIN, "2020/wire/a.csv": SNOW}
    for name, content in files.items():
        saved(tmp_path / "folder" / name, content)
    for source in (tmp_path / "folder", saved(tmp_path / "a.zip", zipped(files))):
        found = [document[:2] for document in read(source)[0]]
        assert found == [("wire/a.csv", "1"), ("wire/a.csv", "2"), ("2020/wire/a.csv", "1")]


def test_a_later_run_replaces_only_the_same_file(tmp_path):
    store = Store(tmp_path / "store")

    def ingest(path):
        report = store.ingest(path, workers=1)
        return report.added, report.replaced, report.unchanged

    assert ingest(saved(tmp_path / "2019/wire/a.csv", RAIN)) == (2, 0, 0)
    assert ingest(saved(tmp_path / "2020/wire/a.csv", SNOW)) == (1, 0, 0)
    assert ingest(saved(tmp_path / "2020/wire/a.csv", SNOW.replace("Snow", "Hail"))) == (0, 1, 0)
    shutil.move(tmp_path / "2019", tmp_path / "moved")
    assert ingest(saved(tmp_path / "moved/wire/a.csv", RAIN.replace("stopped", "went on"))) == (0, 1, 1)
    assert store.status().documents == 3


def test_a_record_stored_before_its_columns_were_recognised_keeps_its_name(tmp_path):
    story = Story(None, None, "Rain fell.", collection="c", guid="g7", published="2010-03-12")
    write(tmp_path, [story])
    reader = Reader({"text": "Rain fell.", "guid": "g7", "published": "2010-03-12"}, collection="c")
    with open_writer(folder := StoreFolder(tmp_path)) as writer:
        (record,) = filed(reader, writer, folder)
    assert (record.document.id, record.fingerprint) == (story.document.id, story.fingerprint)
    assert record.document.date == "2010-03-12" and next(iter(reader)).document.id == "g7"


def test_the_fingerprint_is_that_which_stores_hold(tmp_path):
    (record,) = Reader({"ID": 1, "Date": "12 March 2010", "Title": "Café", "Text": "Rain fell.", "Desk": "home"})
    assert record.fingerprint == "7ebb5fecaa480a3c21a534597cba677d"


def test_the_case_of_a_tables_header_changes_nothing(tmp_path):
    (upper,) = Reader(saved(tmp_path / "a.csv", "ID,TEXT,DESK\n1,Rain fell.,Home\n"))
    (lower,) = Reader(saved(tmp_path / "a.csv", "id,text,desk\n1,Rain fell.,Home\n"))
    assert (upper.document, upper.fingerprint) == (lower.document, lower.fingerprint)

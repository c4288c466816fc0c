"""Extraction and prediction over HTTP."""

import json
import time
from contextlib import closing

import psutil

import sequela
from sequela.server import schemas

TEXT = "Floods closed the port of Genoa on Monday."


def test_extraction_is_what_python_gives(server, served_path):
    record = {"text": TEXT, "title": "Storm", "date": "2020-03-04"}
    (expected,) = sequela.extract_json(sequela.Reader([record], collection="api"), store=served_path)
    answer = server.post("/api/extract", record).json()
    assert answer == json.loads(expected)
    assert "close" in [event.action for event in schemas.Extraction.model_validate(answer).events]


def test_site_records_are_extracted(server):
    record = {"text": "A bronze axe was found at the cairn in 1902.", "domain": "archaeology"}
    assert "FIND" in [
        event.model_extra["kind"] for event in schemas.Extraction(**server.post("/api/extract", record).json()).events
    ]


def test_prediction_is_what_python_gives(server, served_path):
    answer = server.post("/api/predict", {"event": "An earthquake strikes Chile", "top": 3, "steps": 2}).json()
    expected = sequela.Store(served_path).predict("An earthquake strikes Chile", top=3, steps=2)
    assert answer == json.loads(json.dumps(expected.to_dict()))
    assert len(schemas.Forecast.model_validate(answer).predictions) == 3


def test_query_workers_hold_no_model_and_the_models_outlast_a_client(server):
    def holders():
        family = psutil.Process(server.process.pid).children(recursive=True)
        return [each.pid for each in family if any("onnxruntime" in part.path for part in each.memory_maps())]

    assert server.post("/api/extract", {"text": TEXT}).status == 200
    before = holders()
    with closing(server.connect()) as leaving:
        leaving.request(
            "POST", "/api/extract", json.dumps({"text": f"{TEXT} " * 1500}), {"content-type": "application/json"}
        )
        time.sleep(0.3)
    assert server.post("/api/extract", {"text": TEXT}).status == 200
    assert holders() == before and len(before) == 1


def test_faults_in_the_worker_are_json(server):
    assert "date" in server.post("/api/extract", {"text": TEXT, "date": "soon"}).json()["error"]
    assert server.post("/api/predict", {"event": "event:wire/none/1-2"}).status == 404
    assert "learn" in server.post("/api/predict", {"event": TEXT, "builtin": False}).json()["error"]

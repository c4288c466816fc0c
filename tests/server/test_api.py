"""The JSON API, as far as it goes without loading the models."""

import pytest


@pytest.mark.parametrize(
    ("path", "content", "words"),
    [
        ("/api/extract", {}, "text: Field required"),
        ("/api/extract", {"text": " "}, "text"),
        ("/api/extract", {"text": "x" * 100_001}, "100000"),
        ("/api/extract", {"text": "x", "model": "/tmp"}, "model"),
        ("/api/extract", ["x"], "the body"),
        ("/api/predict", {"event": "x", "save": "mine"}, "save"),
        ("/api/predict", {"event": "x", "steps": 9}, "steps"),
    ],
)
def test_a_bad_request_is_told_its_fault(server, path, content, words):
    reply = server.post(path, content)
    assert reply.status == 400 and words in reply.json()["error"]


def test_only_json_by_post_is_taken(server):
    assert server.request("POST", "/api/extract", "{}", content_type="text/plain").status == 415
    assert "POST" in server.get("/api/extract").json()["error"]


def test_openapi_defines_all_that_it_refers_to(server):
    reply = server.get("/api/openapi.json")
    document = reply.json()
    assert set(document["paths"]) == {"/api/extract", "/api/predict"}
    referred = {part.partition('"')[0] for part in reply.text.split('"#/components/schemas/')[1:]}
    assert referred == set(document["components"]["schemas"])

"""Comunica as a client. SEQUELA_COMUNICA names its command."""

import json
import os
import subprocess

import pytest

COMUNICA = os.environ.get("SEQUELA_COMUNICA")
pytestmark = pytest.mark.skipif(not COMUNICA, reason="`make test-server` installs Comunica, if there is npm")
PREFIX = "PREFIX sq: <https://w3id.org/sequela/core#> "


def ask(query, *sources):
    done = subprocess.run([COMUNICA, *sources, "-q", PREFIX + query], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_it_finds_the_endpoint_by_its_description(server):
    # With the slash, the address alone does not tell Comunica that this is an endpoint.
    rows = ask(
        "SELECT ?action { ?event a sq:Event ; sq:action ?action } ORDER BY ?action LIMIT 2", f"{server.url}/sparql/"
    )
    assert json.loads(rows) == [{"action": '"blast"'}, {"action": '"earthquake"'}]


def test_it_joins_the_endpoint_with_an_iri_that_it_looks_up(server):
    query = 'CONSTRUCT { ?event sq:text ?text } { ?event sq:action "murder" ; sq:sentence ?s . ?s sq:text ?text }'
    assert "REBELS MURDERED" in ask(query, f"{server.url}/sparql", f"{server.url}/event/wire/plot/7-15")

"""Runs `sequela serve` for tests, and a mock of another server that nothing may call."""

import http.client
import json
import re
import signal
import subprocess
import tempfile
import threading
import time
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import pyoxigraph

from support import COMMAND

FORM = "application/x-www-form-urlencoded"


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    @property
    def media_type(self):
        return self.headers.get_content_type()

    def json(self):
        return json.loads(self.body)

    def values(self):
        """Of the first column."""
        assert self.status == 200, self.text
        answer = self.json()
        return [row[answer["head"]["vars"][0]]["value"] for row in answer["results"]["bindings"]]

    def triples(self):
        assert self.status == 200, self.text
        return {q.triple for q in pyoxigraph.parse(self.body, pyoxigraph.RdfFormat.from_media_type(self.media_type))}


class Server:
    def __init__(self, process, port):
        self.process, self.port = process, port
        self.url = f"http://127.0.0.1:{port}"

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)

    def request(self, method, path, body=None, **headers):
        """A keyword such as content_type is a header."""
        with closing(self.connect()) as connection:
            connection.request(method, path, body, {name.replace("_", "-"): value for name, value in headers.items()})
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())

    def get(self, path, fields=None, **headers):
        return self.request("GET", f"{path}?{urlencode(fields, doseq=True)}" if fields else path, **headers)

    def post(self, path, content, **headers):
        return self.request("POST", path, json.dumps(content), content_type="application/json", **headers)

    def query(self, sparql, fields=None, **headers):
        body = urlencode({"query": sparql, **(fields or {})}, doseq=True)
        return self.request("POST", "/sparql", body, content_type=FORM, **headers)


@contextmanager
def serving(store, *options):
    """On a free port. At the end it must stop when told to, with nothing worse than a warning in its log."""
    with tempfile.TemporaryDirectory() as folder, (log := Path(folder, "log")).open("w") as errors:
        arguments = [*COMMAND, "serve", "--store", store, "--port", "0", "--workers", "2", *options]
        process = subprocess.Popen(list(map(str, arguments)), stderr=errors)
        try:
            wait_until(lambda: "Ctrl-C" in log.read_text() or process.poll() is not None)
            assert process.poll() is None, log.read_text()
            yield Server(process, int(re.search(r"127\.0\.0\.1:(\d+)", log.read_text())[1]))
            if process.poll() is None:
                process.send_signal(signal.SIGTERM)
                assert process.wait(30) == 0
            assert "Traceback" not in log.read_text(), log.read_text()
        finally:
            process.kill()
            process.wait()


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.02)


def runaway(number=0):
    """A cross product that reads no data and needs no memory. Each number gives another text."""
    digits = " ".join(map(str, range(100)))
    tables = " ".join(f"VALUES ?{name} {{ {digits} }}" for name in "abcdef")
    return f"SELECT (COUNT(*) AS ?n{number}) {{ {tables} }}"


@contextmanager
def other_server():
    """Yields its address, on loopback, and the list of requests that it has had."""
    calls = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            calls.append(self.path)
            self.send_error(404)

        do_POST = do_GET

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as mock:
        threading.Thread(target=mock.serve_forever, args=(0.05,), daemon=True).start()
        yield f"http://127.0.0.1:{mock.server_port}/", calls
        mock.shutdown()

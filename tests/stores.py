"""SPARQL stores to publish to, all on loopback."""

import json
import socket
import subprocess
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs

import pyoxigraph
import requests

# A new Virtuoso database has this account.
VIRTUOSO_LOGIN = {"SEQUELA_ENDPOINT_USER": "dba", "SEQUELA_ENDPOINT_PASSWORD": "dba"}
VERBS = '<https://w3id.org/sequela/verbnet/murder-42.1> <https://w3id.org/sequela/lexicon#member> "zorp" .'
ROW_CAP = 10_000

_SETTINGS = """
[Database]
DatabaseFile = virtuoso.db
[Parameters]
ServerPort = 127.0.0.1:{sql}
DisableUnixSocket = 1
NumberOfBuffers = 10000
MaxDirtyBuffers = 6000
MaxQueryMem = 200M
[HTTPServer]
ServerPort = 127.0.0.1:{http}
ServerThreads = 4
MaxKeepAlives = 4
KeepAliveTimeout = 10
[Zero Config]
ServerName =
[SPARQL]
ResultSetMaxRows = {cap}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running(command, folder, **options):
    with (folder / "log.txt").open("ab") as log:
        process = subprocess.Popen(list(map(str, command)), cwd=folder, stdout=log, stderr=log, **options)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def _wait_for(url, process, folder):
    while process.poll() is None:
        try:
            return requests.get(url, {"query": "ASK {}"}, timeout=120).raise_for_status()
        except requests.ConnectionError:
            time.sleep(0.2)
    raise RuntimeError((folder / "log.txt").read_text())


@contextmanager
def virtuoso(program, folder, cap=ROW_CAP):
    """Gives the address for reading. With -auth after it, it takes updates and wants a digest login."""
    port = free_port()
    (folder / "virtuoso.ini").write_text(_SETTINGS.format(sql=free_port(), http=port, cap=cap))
    with running([program, "+foreground", "+configfile", "virtuoso.ini"], folder) as process:
        _wait_for(url := f"http://127.0.0.1:{port}/sparql", process, folder)
        yield url


@contextmanager
def oxigraph(program, folder):
    address = f"127.0.0.1:{free_port()}"
    with running([program, "serve", "--bind", address, "--union-default-graph"], folder) as process:
        _wait_for(url := f"http://{address}/sparql", process, folder)
        yield url


class Target(HTTPServer):
    """A SPARQL store in this process, which a test can make misbehave."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.store, self.url = pyoxigraph.Store(), f"http://127.0.0.1:{self.server_port}/sparql"
        self.requests = []
        self.union, self.cap = True, None
        self.intercept = lambda headers, text: None
        """May give a status, headers and a body to answer with instead."""

    def answer(self, headers, body):
        is_update = headers["Content-Type"] == "application/sparql-update"
        text = body if is_update else parse_qs(body)["query"][0]
        self.requests.append((headers, text))
        if reply := self.intercept(headers, text):
            return reply
        if is_update:
            self.store.update(text)
            return 204, {}, b""
        found = self.store.query(text, use_default_graph_as_union=self.union)
        if isinstance(found, pyoxigraph.QueryTriples):
            return 200, {"Content-Type": "text/turtle"}, found.serialize(format=pyoxigraph.RdfFormat.TURTLE)
        reply = found.serialize(format=pyoxigraph.QueryResultsFormat.JSON)
        if self.cap and "results" in (document := json.loads(reply)):
            del document["results"]["bindings"][self.cap :]
            reply = json.dumps(document).encode()
        return 200, {"Content-Type": "application/sparql-results+json"}, reply


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        status, headers, reply = self.server.answer(self.headers, body)
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, *arguments):
        pass


@contextmanager
def target():
    with Target() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()

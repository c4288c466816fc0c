"""Real SPARQL stores of other makers, started on loopback."""

import socket
import subprocess
import time
from contextlib import contextmanager

import requests

# A new Virtuoso database has this account.
VIRTUOSO_LOGIN = {"SEQUELA_ENDPOINT_USER": "dba", "SEQUELA_ENDPOINT_PASSWORD": "dba"}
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

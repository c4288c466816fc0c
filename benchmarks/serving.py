"""Measures `sequela serve` beside the oxigraph server and rdflib-endpoint, in one run on one store.

All three read the same snapshot, so nothing is loaded; rdflib-endpoint does so through its Oxigraph store. The clients
run in this process, on the same cores as the servers. Times are by the wall clock. Needs a POSIX system.
"""

import argparse
import asyncio
import itertools
import json
import os
import platform
import random
import socket
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

import uvloop

import sequela
from sequela import explorer
from sequela.ontology.vocabulary import RDFS, SQ
from sequela.queries.library import Parameter
from sequela.server.settings import Settings
from sequela.server.view import View
from sequela.workers import available_cores

# The headers of requests.
JSON, HTML = "Accept: application/sparql-results+json", "Accept: text/html"
KEPT = f"{JSON}, application/n-triples"
AFRESH = f"{KEPT}\r\nCache-Control: no-cache"
BOUND_SECONDS = 0.3
ROUNDS = 3
PREFIXES = f"PREFIX sq: <{SQ}> PREFIX rdfs: <{RDFS}> "
SMALL_QUERIES = (
    "SELECT ?p ?o { <%(event)s> ?p ?o } LIMIT 10",
    "SELECT ?text { <%(event)s> sq:sentence ?s . ?s sq:text ?text }",
    "ASK { <%(event)s> sq:actor ?who }",
    "SELECT ?event { ?event sq:action '%(action)s' } LIMIT 10",
    "SELECT ?event ?who { ?event sq:action '%(action)s' . ?event sq:actor ?m . ?m rdfs:label ?who } LIMIT 10",
    "SELECT ?event ?action { ?s sq:document <%(document)s> . ?event sq:sentence ?s . ?event sq:action ?action }",
    "SELECT (COUNT(*) AS ?n) { ?s sq:document <%(document)s> }",
    "SELECT ?verb ?what { <%(event)s> sq:action ?verb OPTIONAL { <%(event)s> sq:object ?m . ?m rdfs:label ?what } }",
)
RUNAWAYS = (
    "SELECT (COUNT(*) AS ?n%d) { ?a ?b ?c . ?d ?e ?f }",
    "SELECT ?a { ?a ?b ?c . ?d ?e ?f } ORDER BY ?f LIMIT 1%d",
    "SELECT (COUNT(*) AS ?n%d) { ?a (!rdf:nil|^!rdf:nil)* ?b }",
    "SELECT ?n%d " + "{" * 5000 + "}" * 5000,
)
# What a parameter that needs a value is given, by its kind or name: the first value that a query finds, or else the
# words themselves. A named query is left out if the store has nothing for it.
VALUES = {
    "actors": "SELECT ?x { ?event sq:eventKind [] ; sq:actor/sq:denotes ?x } GROUP BY ?x ORDER BY DESC(COUNT(*))",
    "document": "SELECT ?x { ?x a sq:Document }",
    "event": "SELECT ?x { ?x a sq:Event }",
    "incident": "SELECT ?x { [] sq:incident ?x } GROUP BY ?x ORDER BY DESC(COUNT(*))",
    "rule": "SELECT ?x { ?x a sq:Rule ; sq:precedentCount ?n } ORDER BY DESC(?n)",
    "memory": "SELECT ?x { ?x a sq:Memory }",
    "burst": "SELECT ?x { ?x a sq:Burst ; sq:arrivals ?n } ORDER BY DESC(?n)",
    "idea": "SELECT ?x { ?idea a sq:Idea ; rdfs:label ?x }",
    "topic": "SELECT ?x { ?topic a sq:Topic ; rdfs:label ?x ; sq:arrivals ?n } ORDER BY DESC(?n)",
    "site": "SELECT ?x { [] sq:site ?x } GROUP BY ?x ORDER BY DESC(COUNT(*))",
    "place": "Afghanistan",
    "class": "murder-42.1",
    "name": "Barack Obama",
    "kind": "military personnel",
    "body": "NATO",
}
# The largest subjects of news, and the parameters that change a query's plan.
VARIANTS = (
    ("events-of-class", {"class": "Killing", "until": "2005"}),
    ("events-of-entity", {"name": "United States"}),
    ("events-in", {"place": "United States"}),
    ("events-in", {"place": "Asia", "since": "2010-03", "until": "2010-03"}),
    ("events-of-kind", {"kind": "person"}),
    ("events-of-kind", {"kind": "entity"}),
    ("events-of-kind", {"kind": "person", "slot": "location"}),
    ("events-of-kind", {"kind": "building", "slot": "actor"}),
    ("events-of-members", {"body": "NATO", "slot": "object"}),
    ("events-of-members", {"body": "UN"}),
    ("events-of-members", {"body": "UN", "slot": "object"}),
    ("incidents", {"class": "Killing"}),
    ("incidents", {"place": "United States"}),
    ("incidents", {"place": "Iraq"}),
    ("incidents", {"place": "Asia", "class": "Killing"}),
    ("incidents", {"least": "2"}),
    ("incidents", {"least": "3"}),
    ("links", {"kind": "purpose"}),
    ("places", {"within": "Asia"}),
    ("places", {"since": "2010-03", "until": "2010-03"}),
    ("places", {"since": "2010", "until": "2010"}),
    ("places", {"within": "Iraq", "since": "2010", "until": "2010"}),
    ("places", {"since": "2010"}),
    ("rules", {"cause": "attack"}),
    ("tree", {"cause": "attack"}),
    ("tree", {"cause": "a"}),
)
RDFLIB_ENDPOINT = """
import sys, oxrdflib, pyoxigraph, rdflib, rdflib_endpoint, uvicorn
store = oxrdflib.OxigraphStore(store=pyoxigraph.Store.read_only(sys.argv[1]))
application = rdflib_endpoint.SparqlEndpoint(graph=rdflib.Dataset(store, default_union=True), path="/sparql")
uvicorn.run(application, host="127.0.0.1", port=int(sys.argv[2]), log_level="error", access_log=False)
"""


class Client:
    """One kept-alive connection. A full HTTP client would cost more than the servers that it measures."""

    def __init__(self, port: int) -> None:
        self._port = port
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def get(self, path: str, headers: str = JSON) -> tuple[int, bytes]:
        """The status is 0 if the connection failed."""
        try:
            self._streams = reader, writer = self._streams or await asyncio.open_connection("127.0.0.1", self._port)
            writer.write(f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n{headers}\r\n\r\n".encode())
            head = (await reader.readuntil(b"\r\n\r\n")).lower()
            if length := head.partition(b"content-length:")[2].partition(b"\r")[0]:
                return int(head[9:12]), await reader.readexactly(int(length))
            body = b""
            while size := int(await reader.readline(), 16):
                body += (await reader.readexactly(size + 2))[:-2]
            await reader.readline()
            return int(head[9:12]), body
        except (OSError, ValueError, asyncio.IncompleteReadError):
            self._streams = None
            return 0, b""


def sparql(query: str) -> str:
    return "/sparql?" + urlencode({"query": query})


@contextmanager
def started(*command: object) -> Iterator[int]:
    """Runs a server on a free port, which stands for PORT in its command."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    arguments = [each.replace("PORT", str(port)) if isinstance(each, str) else str(each) for each in command]
    with subprocess.Popen(arguments, stderr=subprocess.DEVNULL) as process:
        try:
            while uvloop.run(Client(port).get(sparql("ASK {}")))[0] != 200:
                if process.poll() is not None:
                    sys.exit(f"this did not start: {' '.join(arguments):.200}")
                time.sleep(0.2)
            yield port
        finally:
            process.terminate()


def small_queries(view: View) -> list[str]:
    rows = list(
        view.query("SELECT * { ?event a sq:Event ; sq:action ?action ; sq:sentence/sq:document ?document } LIMIT 5000")
    )
    rows = [row for row in rows if row["action"].isalpha()]
    chance = random.Random(0)
    return [sparql(PREFIXES + chance.choice(SMALL_QUERIES) % chance.choice(rows)) for _ in range(4000)]


def named_path(name: str, values: Mapping[str, str | None]) -> str:
    return "/sparql?" + urlencode({"named": name, **{f"${key}": value for key, value in values.items()}})


def named_queries(view: View) -> dict[str, str]:
    def value_for(parameter: Parameter) -> str | None:
        value = VALUES.get(parameter.kind) or VALUES[parameter.name]
        return next((row["x"] for row in view.query(f"{value} LIMIT 1")), None) if value.startswith("SELECT") else value

    needs = {
        query.name: {each.name: value_for(each) for each in query.parameters if each.default is None}
        for query in sequela.named_queries().values()
    }
    if lacking := [name for name, values in needs.items() if None in values.values()]:
        print(f"This store has nothing for {', '.join(lacking)}")
    return {name: named_path(name, values) for name, values in needs.items() if name not in lacking}


def variants() -> dict[str, str]:
    return {" ".join([name, *map("=".join, values.items())]): named_path(name, values) for name, values in VARIANTS}


def size_of(body: bytes) -> int:
    answer = json.loads(body)
    return answer["boolean"] if "boolean" in answer else len(answer["results"]["bindings"])


async def rate(port: int, paths: Sequence[str], clients: int, seconds: float) -> float:
    upcoming, start = itertools.cycle(paths), time.perf_counter()

    async def ask() -> int:
        client, answered = Client(port), 0
        while time.perf_counter() < start + seconds:
            status, _ = await client.get(next(upcoming))
            answered += status == 200
        return answered

    return sum(await asyncio.gather(*(ask() for _ in range(clients)))) / (time.perf_counter() - start)


async def compare(ports: dict[str, int], paths: Sequence[str], seconds: float) -> None:
    sizes = {}
    for name, port in ports.items():
        client = Client(port)
        sizes[name] = [size_of((await client.get(path))[1]) for path in paths[:100]]
        if sizes[name] != sizes["sequela"]:
            sys.exit(f"{name} and Sequela gave different numbers of rows")
    print(f"\nSmall queries, requests a second (median of {ROUNDS} rounds, taken in turn)")
    for clients in (1, 8):
        rounds = [
            {name: await rate(port, paths, clients, seconds) for name, port in ports.items()} for _ in range(ROUNDS)
        ]
        rates = {name: statistics.median(each[name] for each in rounds) for name in ports}
        shown = (
            f"{name} {each:,.0f} (Sequela {rates['sequela'] / each:.2f}x)" for name, each in list(rates.items())[1:]
        )
        print(f"  {clients} at once: Sequela {rates['sequela']:,.0f}; {'; '.join(shown)}")


async def time_each(port: int, title: str, paths: dict[str, str], headers: str) -> list[str]:
    """Returns the paths that were answered within the bound."""
    print(f"\n{title}: ms at first, ms as the median of up to {ROUNDS} more, and the rows or status")
    client, quick, refused = Client(port), [], 0
    for name, path in paths.items():
        times: list[float] = []
        # A page may be slow only because it loads the models.
        while len(times) <= ROUNDS and sum(times[1:] if headers == HTML else times) < 2:
            start = time.perf_counter()
            status, body = await client.get(path, headers)
            times.append(time.perf_counter() - start)
        usual = statistics.median(times[1:] or times)
        judged = usual if headers == HTML else max(times[0], usual)
        outcome = f"{size_of(body)} rows" if body.startswith(b'{"head') else f"status {status}"
        mark = "SLOW" if judged > BOUND_SECONDS else ""
        print(f"  {times[0] * 1000:6.0f} {usual * 1000:6.0f} {mark:4} {outcome:11} {name:.80}")
        refused += status != 200
        quick += [path] * (status == 200 and judged <= BOUND_SECONDS)
    print(f"  {len(quick)} of {len(paths)} within {BOUND_SECONDS * 1000:.0f} ms; {refused} not answered with 200")
    return quick


async def time_kept(port: int, paths: Iterable[str]) -> None:
    """The server keeps named queries' answers, which the other measurements forbid it to use."""
    client, times = Client(port), []
    for path in paths:
        start = time.perf_counter()
        if (await client.get(path, KEPT))[0] == 200:
            times.append(time.perf_counter() - start)
    print(f"  asked again, with kept answers allowed: {len(times)} answered, the slowest in {max(times) * 1000:.0f} ms")


async def soak(port: int, queries: Sequence[str], pages: Sequence[str], named: Sequence[str], seconds: float) -> None:
    """Of 32 clients, 8 send only runaways, no two alike. Of other requests, 1% are pages and 1% named queries."""
    end, numbers = time.perf_counter() + seconds, itertools.count()
    waits: list[float] = []
    ordinary: Counter[int] = Counter()
    runaway: Counter[int] = Counter()

    async def behave(chance: random.Random) -> None:
        client = Client(port)
        while (start := time.perf_counter()) < end:
            paths, headers = chance.choices([(queries, JSON), (pages, HTML), (named, AFRESH)], [98, 1, 1])[0]
            ordinary[(await client.get(chance.choice(paths), headers))[0]] += 1
            waits.append(time.perf_counter() - start)

    async def misbehave() -> None:
        client = Client(port)
        while time.perf_counter() < end:
            number = next(numbers)
            runaway[(await client.get(sparql(RUNAWAYS[number % len(RUNAWAYS)] % number)))[0]] += 1

    await asyncio.gather(*(behave(random.Random(n)) for n in range(24)), *(misbehave() for _ in range(8)))
    median, high = (statistics.quantiles(waits, n=100)[n] * 1000 for n in (49, 98))
    print(f"\n32 clients for {seconds:g} s")
    print(f"  ordinary: {len(waits):,} requests, {len(waits) - ordinary[200]} failed; by status {dict(ordinary)}")
    print(f"  their wait: median {median:.0f} ms, 99th percentile {high:.0f} ms, longest {max(waits) * 1000:.0f} ms")
    print(f"  runaways, by status: {dict(runaway)}")


def time_everything(port: int, view: View) -> tuple[list[str], list[str]]:
    """Returns the paths of the pages, and of the named queries, that were answered within the bound."""
    print(f"\n{view.snapshot.folder.path}")
    pages, queries = {path: path for path in explorer.sample_paths(view)}, named_queries(view)
    quick_pages = uvloop.run(time_each(port, "Pages", pages, HTML))
    quick_queries = uvloop.run(time_each(port, "Named queries", queries, AFRESH))
    uvloop.run(time_kept(port, queries.values()))
    return quick_pages or list(pages.values()), quick_queries


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store", type=Path, help="a store of news, best after learn, remember, ideas and topics")
    parser.add_argument("--sites", type=Path, help="a store of site records, whose pages and queries are timed too")
    parser.add_argument("--peers", type=Path, help="an environment with oxigraph and rdflib-endpoint, to compare with")
    parser.add_argument("--round", type=float, default=3, help="seconds for each server in each round")
    parser.add_argument("--soak", type=float, default=60, help="seconds with 32 clients, or 0")
    parser.add_argument("--timeout", type=float, default=15, help="the server's deadline")
    options = parser.parse_args()

    view = View(Settings(store=options.store))
    snapshot, queries = view.snapshot.folder.snapshot(view.snapshot.manifest.version), small_queries(view)
    print(f"{platform.platform()}, {available_cores()} cores, load {os.getloadavg()[0]:.1f}")
    serve = (Path(sys.executable), "-m", "sequela", "serve", "--port", "PORT", "--timeout", options.timeout, "--store")
    oxigraph = ("serve-read-only", "--union-default-graph", "--location", snapshot, "--bind", "127.0.0.1:PORT")
    explorer.sample_paths(view)  # waits for the search index, whose making would slow the server
    with started(*serve, options.store) as port:
        if options.peers:
            with (
                started(options.peers / "bin" / "oxigraph", *oxigraph) as theirs,
                started(options.peers / "bin" / "python", "-c", RDFLIB_ENDPOINT, snapshot, "PORT") as rdflibs,
            ):
                ports = {"sequela": port, "oxigraph": theirs, "rdflib-endpoint": rdflibs}
                uvloop.run(compare(ports, queries, options.round))
        pages, quick_queries = time_everything(port, view)
        uvloop.run(time_each(port, "Named queries with other parameters", variants(), AFRESH))
        if options.soak:
            uvloop.run(soak(port, queries, pages, quick_queries, options.soak))
    if options.sites:
        with started(*serve, options.sites) as port:
            time_everything(port, View(Settings(store=options.sites)))


if __name__ == "__main__":
    main()

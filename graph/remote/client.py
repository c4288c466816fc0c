"""The SPARQL 1.1 protocol, with a login from the environment.

Not through SPARQLWrapper, which sends a basic password on to wherever a redirect leads, and installs a digest one for
the whole process.
"""

import os
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

import orjson
import requests
from pyoxigraph import Quad, QueryBoolean, QueryResultsFormat, QuerySolutions, RdfFormat, parse, parse_query_results
from requests.auth import AuthBase, HTTPBasicAuth, HTTPDigestAuth

from sequela.graph.enrichment.endpoint import EndpointError, TooMuchError, read_address
from sequela.ontology.vocabulary import GEO, XSD

USER, PASSWORD, SCHEME = "SEQUELA_ENDPOINT_USER", "SEQUELA_ENDPOINT_PASSWORD", "SEQUELA_ENDPOINT_AUTH"
DEFAULT_TIMEOUT = 300
MAX_REPLY_BYTES = 256 * 2**20

_RESULTS = "application/sparql-results+json"
_TRIPLES = "application/n-triples, text/turtle;q=0.5"

_CONNECT_SECONDS = 10
# Virtuoso's words for an update of 5,000 triples, or of more than its cap on rows.
_TOO_LONG = ("memory exhausted", "lines of code")
_VIRTUOSO_GEOMETRY = "http://www.openlinksw.com/schemas/virtrdf#Geometry"
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


class CutShortError(TooMuchError):
    """The endpoint stopped at its cap on rows."""

    def __init__(self, endpoint: str, cap: int) -> None:
        super().__init__(
            f"{endpoint} cut its answer off at {cap:,} rows; ask for fewer, or raise its cap "
            "(ResultSetMaxRows in virtuoso.ini)"
        )
        self.cap = cap


class Client:
    """One address. It is the only one that is ever sent anything, since no redirect is followed."""

    def __init__(self, endpoint: str, timeout: float | None = None) -> None:
        timeout = DEFAULT_TIMEOUT if timeout is None else timeout
        if "@" in endpoint:  # before any message can repeat the address
            raise EndpointError(f"give the endpoint's address with no login in it, and set {USER} and {PASSWORD}")
        if not 0 < timeout <= 86_400:
            raise EndpointError(f"the time-out {timeout} is out of range; give 1 to 86400 seconds")
        self._url, self.name, _ = read_address(endpoint)
        self._timeout = timeout
        self._session = requests.Session()
        if scheme := os.environ.get(SCHEME):
            self._session.auth = _login(scheme.lower())
        self._is_virtuoso = False
        self._uncapped = 1

    def select(self, query: str) -> Sequence[Sequence[Any]]:
        """Rows of terms, for our own queries."""
        # Left to itself, Virtuoso may scan a whole predicate for each of the VALUES that come first.
        answer = self.results(f'DEFINE sql:select-option "order, loop" {query}' if self._is_virtuoso else query)
        if not isinstance(answer, QuerySolutions):
            raise self.error("answered with a truth value, not rows; check the address")
        try:
            return [tuple(row) for row in answer]
        except SyntaxError as error:
            raise self._ill_formed(error) from None

    def results(self, query: str) -> QuerySolutions | QueryBoolean:
        document = self._document(query)
        if "boolean" not in document:
            self._check_uncapped(len(document["results"]["bindings"]))
        try:
            return parse_query_results(orjson.dumps(document), QueryResultsFormat.JSON)
        except SyntaxError as error:
            raise self._ill_formed(error) from None

    def _ill_formed(self, error: SyntaxError) -> EndpointError:
        return self.error(f"sent ill-formed results ({error.msg:.120}); see its log")

    def triples(self, query: str) -> list[Quad]:
        body, media_type = self._fetch(query, _TRIPLES)
        try:
            triples = list(parse(body, RdfFormat.TURTLE))
        except SyntaxError:
            raise self.error(f"answered with {media_type} that is cut short or is not Turtle; see its log") from None
        self._check_uncapped(len(triples))
        return triples

    def _check_uncapped(self, rows: int) -> None:
        """Virtuoso says when it stops at a cap. Of another store, see whether it will give more rows than these."""
        if rows >= self._uncapped and not self._is_virtuoso:
            wanted = rows + min(rows, 1000) + 100
            digits = " ".join(f"VALUES ?d{place} {{ 0 1 2 3 4 5 6 7 8 9 }}" for place in range(len(str(wanted))))
            self._uncapped = len(self._document(f"SELECT ?d0 {{ {digits} }} LIMIT {wanted}")["results"]["bindings"])
            if rows == self._uncapped:
                raise CutShortError(self.name, rows)

    def _document(self, query: str) -> dict[str, Any]:
        """The answer in SPARQL's JSON format, mended where stores depart from it."""
        body, media_type = self._fetch(query, _RESULTS)
        if not media_type.endswith("json"):
            raise self.error(f"answered with {media_type or 'nothing'}, not SPARQL results; check the address")
        try:
            document: dict[str, Any] = orjson.loads(body)
            if "boolean" not in document:
                document["head"] = {"vars": document["head"]["vars"]}
                for row in document["results"]["bindings"]:
                    for term in row.values():
                        _mend(term)
        except (ValueError, KeyError, TypeError, AttributeError):
            raise self.error("sent results that are cut short or ill-formed; see its log") from None
        return document

    def _fetch(self, query: str, accept: str) -> tuple[bytes, str]:
        """The whole answer and its media type."""
        response, body = self._post({"query": query}, {"Accept": accept})
        # Virtuoso gives status 200 to an answer that reached its cap or its time limit, and says so in a header.
        if (cap := response.headers.get("X-SPARQL-MaxRows", "")).isdecimal():
            raise CutShortError(self.name, int(cap))
        if "X-SQL-State" in response.headers or "X-SPARQL-Anytime" in response.headers:
            raise self.error("ran out of time and sent only part of its answer; ask for less, or raise its time limit")
        return body, response.headers.get("Content-Type", "").partition(";")[0].strip()

    def update(self, update: str) -> None:
        self._post(update.encode(), {"Content-Type": "application/sparql-update", "Accept": f"{_RESULTS}, */*;q=0.1"})

    def error(self, cause: str) -> EndpointError:
        return EndpointError(f"{self.name} {' '.join(cause.split())}")

    def _post(self, data: bytes | dict[str, str], headers: dict[str, str]) -> tuple[requests.Response, bytes]:
        response, body = self._send(data, headers)
        if response.status_code == 401 and not self._session.auth and os.environ.get(USER):
            self._session.auth = _login(self._scheme_asked(response))
            response, body = self._send(data, headers)
        self._is_virtuoso = response.headers.get("Server", "").startswith("Virtuoso")
        if response.status_code >= 300:
            raise self._refusal(response, body)
        return response, body

    def _send(self, data: bytes | dict[str, str], headers: dict[str, str]) -> tuple[requests.Response, bytes]:
        timeout, body = (min(_CONNECT_SECONDS, self._timeout), self._timeout), bytearray()
        try:
            with self._session.post(
                self._url, data, headers=headers, timeout=timeout, allow_redirects=False, stream=True
            ) as response:
                for piece in response.iter_content(2**16):
                    body += piece
                    if len(body) > MAX_REPLY_BYTES:
                        raise self.error(f"sent more than {MAX_REPLY_BYTES:,} bytes; ask for fewer rows")
        # Their own words would repeat the address's query string, which may hold a key.
        except requests.ReadTimeout:
            raise self.error(f"gave no answer in {self._timeout:g} s; give a longer --timeout") from None
        except requests.exceptions.SSLError:
            raise self.error("has no certificate that is trusted; name its issuer's in REQUESTS_CA_BUNDLE") from None
        except requests.RequestException:
            raise self.error("cannot be reached, or broke off; check the address, and that it is running") from None
        return response, bytes(body)

    def _scheme_asked(self, response: requests.Response) -> str:
        if "digest " in response.headers.get("WWW-Authenticate", "").lower():
            return "digest"
        address = urlsplit(self._url)
        if address.scheme != "https" and address.hostname not in _THIS_MACHINE:
            raise self.error(f"wants the password unencrypted; use https, or allow it with {SCHEME}=basic")
        return "basic"

    def _refusal(self, response: requests.Response, body: bytes) -> EndpointError:
        status = response.status_code
        if status < 400:
            place = urlsplit(response.headers.get("Location", ""))._replace(query="", fragment="").geturl()
            return self.error(f"has moved to {place.rpartition('@')[2]}; give that address if you trust it")
        if status == 401:
            cause = "refused the login; check" if self._session.auth else "wants a login; set"
            return self.error(f"{cause} {USER} and {PASSWORD}")
        # Virtuoso follows its message with the whole request.
        said = body[:4000].decode(errors="replace").partition("SPARQL query:")[0].strip()
        if "html" in response.headers.get("Content-Type", "") or not said:
            said = response.reason
        for secret in filter(None, (response.request.headers.get("Authorization"), os.environ.get(PASSWORD))):
            said = said.replace(str(secret).split()[-1], "…")
        if self._is_virtuoso and "permission" in said.lower():
            return self.error(f"does not allow this; use its address that ends in /sparql-auth, with {USER} set")
        error = self.error(f"refused with HTTP {status}: {said:.300}")
        return TooMuchError(str(error)) if status == 413 or any(each in said for each in _TOO_LONG) else error


def _mend(term: dict[str, str]) -> None:
    if term["type"] == "bnode":  # Virtuoso's labels are like nodeID://b1
        term["value"] = "b" + term["value"].encode().hex()
    elif term.get("datatype") == XSD.boolean:
        term["value"] = {"1": "true", "0": "false"}.get(term["value"], term["value"])
    elif term.get("datatype") == _VIRTUOSO_GEOMETRY:
        term["datatype"] = GEO.wktLiteral


def _login(scheme: str) -> AuthBase:
    user, password = os.environ.get(USER), os.environ.get(PASSWORD, "")
    if scheme not in ("basic", "digest") or not user:
        raise EndpointError(f"{SCHEME} must be basic or digest, and needs {USER} and {PASSWORD}")
    return HTTPDigestAuth(user, password) if scheme == "digest" else HTTPBasicAuth(user.encode(), password.encode())

"""Asks Wikimedia's REST API for daily views: one request at a time, and none twice."""

import hashlib
import os
import re
import time
from pathlib import Path
from urllib.parse import quote

import orjson
import requests
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

from sequela.extractors.readers.attention.cells import day_number, iso_day
from sequela.extractors.readers.attention.replies import read_replies
from sequela.extractors.readers.attention.series import Collector, Series, ViewsError
from sequela.graph.atomic import replacing

WIKIMEDIA = "https://wikimedia.org/api/rest_v1"
FIRST_DAY = day_number(20150701)

_DAY_SECONDS = 86_400
# A day is loaded within hours of its end, but at times later. Until then an answer may lack it.
_SETTLED_DAYS, _FRESH_SECONDS = 4, 3600
_TIMEOUT = 60
_RETRY = Retry(4, connect=0, backoff_factor=2, status_forcelist=(429, 500, 502, 503, 504), retry_after_max=300)
_NO_DATA = "do not have data"


def default_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "sequela" / "pageviews"


class ViewsApi:
    """Counts people's views on all devices. What has been fetched stays in the cache if a later request fails."""

    def __init__(self, address: str, project: str, cache: Path, software: str, contact: str | None) -> None:
        if not re.fullmatch(r"https?://[^\s@?#/]+(/[^\s?#]*)?", address):
            raise ViewsError(f"--api is not the address of an API; write it like {WIKIMEDIA}, with no login or query")
        if not (contact and contact.strip() and contact.isascii() and contact.isprintable()):
            raise ViewsError(
                "Wikimedia asks its clients for a contact; give --contact an email address or URL in ASCII"
            )
        self._address, self._project, self._cache = address.rstrip("/"), project, cache
        self._agent = f"Sequela/{software} ({contact.strip()}) {requests.utils.default_user_agent()}"
        self._session = requests.Session()
        self._session.mount(self._address, HTTPAdapter(max_retries=_RETRY))
        self.requests = 0

    def close(self) -> None:
        self._session.close()

    def series(self, article: str, first: int, last: int) -> Series | None:
        """None if the API has nothing: the title is wrong, or nobody looked. It cannot tell which."""
        first, last = max(first, FIRST_DAY), min(last, int(time.time()) // _DAY_SECONDS - 1)
        if first > last:
            return None
        title = quote(article, safe="")
        stem = f"{self._address}/metrics/pageviews/per-article/{self._project}/all-access/user/{title}/daily"
        file = self._cache / f"{hashlib.blake2b(stem.encode(), digest_size=12).hexdigest()}.json"
        kept = _read(file)
        if not (kept and kept[0] <= first and last <= kept[1]):
            first, last = (min(first, kept[0]), max(last, kept[1])) if kept else (first, last)
            reply = self._request("/".join([stem, *(iso_day(day).replace("-", "") for day in (first, last))]))
            _parsed(reply, article, self._address)  # what cannot be read is not kept
            self._cache.mkdir(parents=True, exist_ok=True)
            with replacing(file) as stream:
                stream.write(orjson.dumps({"first": first, "last": last, "fetched": time.time(), "reply": reply}))
            kept = first, last, reply
        return _parsed(kept[2], article, str(file))

    def _request(self, url: str) -> str:
        self.requests += 1
        try:
            response = self._session.get(
                url, headers={"User-Agent": self._agent}, timeout=_TIMEOUT, allow_redirects=False
            )
        except requests.exceptions.RetryError as error:
            cause = "is throttling us" if "429 error" in str(error) else "keeps failing"
            raise ViewsError(f"{self._address} {cause}; run this again later, and it goes on from here") from None
        except requests.RequestException as error:
            kind = type(error).__name__
            raise ViewsError(f"{self._address} cannot be reached ({kind}); check the address and the network") from None
        body = response.content.decode(errors="replace")
        if response.status_code == 404 and _NO_DATA in body:
            return '{"items": []}'
        if response.status_code != 200:
            raise ViewsError(
                f"{self._address} answered HTTP {response.status_code}; check --api, --project and --contact"
            )
        return body


def _parsed(reply: str, article: str, source: str) -> Series | None:
    collector = Collector()
    read_replies(reply, source, collector)
    views = collector.views()
    if views.keys() - {article}:
        raise ViewsError(f"{source} gave the views of another article than {article}; check --api")
    return views.get(article)


def _read(file: Path) -> tuple[int, int, str] | None:
    """The days that a cached reply can be trusted for, and the reply. A damaged file is as good as none."""
    try:
        kept = orjson.loads(file.read_bytes())
        is_fresh = time.time() - kept["fetched"] < _FRESH_SECONDS
        settled = kept["last"] if is_fresh else int(kept["fetched"]) // _DAY_SECONDS - _SETTLED_DAYS
        return int(kept["first"]), min(int(kept["last"]), settled), str(kept["reply"])
    except (OSError, ValueError, KeyError, TypeError):
        return None

"""Fills the templates. Every value is escaped, and every link begins with the public root."""

import re
from collections.abc import Iterable
from functools import cache
from http import HTTPStatus
from math import ceil
from typing import NamedTuple
from urllib.parse import quote, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined

from sequela import __version__
from sequela.explorer.dates import in_words
from sequela.graph.outlets import is_address

# Marks that reorder text so that it reads as something else, and characters that HTML cannot hold.
_UNSAFE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

Fields = tuple[tuple[str, str], ...]


class Reply(NamedTuple):
    html: str
    status: int = 200


class Paging(NamedTuple):
    number: int
    total: int
    size: int

    @property
    def last(self) -> int:
        return max(ceil(self.total / self.size), 1)

    @property
    def rows(self) -> slice:
        return slice((self.number - 1) * self.size, self.number * self.size)


class Visit(NamedTuple):
    """One request, as a page needs it."""

    root: str
    fields: Fields = ()

    def get(self, name: str, default: str = "") -> str:
        return next((value for key, value in self.fields if key == name), default)

    def all(self, name: str) -> list[str]:
        return list(dict.fromkeys(value.strip() for key, value in self.fields if key == name))

    def paging(self, total: int, size: int) -> Paging:
        """A page beyond the last is the last."""
        asked = Paging(int(page) if re.fullmatch("[0-9]{1,9}", page := self.get("page")) else 1, total, size)
        return asked._replace(number=min(max(asked.number, 1), asked.last))

    def url(self, path: str, fields: Iterable[tuple[str, str]] = (), /, **more: object) -> str:
        query = urlencode([*fields, *((name, value) for name, value in more.items() if value)], safe=":/")
        return f"{self.root}{path}?{query}" if query else self.root + path

    def changed(self, path: str, /, **values: object) -> str:
        """The same form with other values, from its first page."""
        return self.url(path, (each for each in self.fields if each[0] not in (*values, "page")), **values)

    def adding(self, path: str, name: str, value: str) -> str:
        return self.url(path, [*(each for each in self.fields if each[0] != "page"), (name, value)])

    def without(self, path: str, name: str, value: str) -> str:
        kept = ((key, own) for key, own in self.fields if key != "page" and (key, own.strip()) != (name, value))
        return self.url(path, kept)

    def link(self, iri: str) -> str:
        return f"{self.root}/resource?iri={quote(iri, safe=':/')}"

    def render(self, template: str, status: int = 200, /, **values: object) -> Reply:
        page = templates().get_template(f"{template}.html").render(values, visit=self)
        return Reply(_UNSAFE.sub(" ", page), status)


def error_page(status: int, message: str, root: str) -> str:
    return Visit(root).render("error", code=status, phrase=HTTPStatus(status).phrase, message=message).html


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def sentence_case(message: str) -> str:
    """Errors are worded to follow "Error:"."""
    return message[:1].upper() + message[1:] + "." * (not message.endswith((".", "?")))


def percent(share: float) -> str:
    return "<0.1%" if 0 < share < 0.001 else f"{share:.{int(0 < share < 0.1)}%}"


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("sequela.explorer"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals["version"] = __version__
    environment.filters.update(counted=counted, sentence_case=sentence_case, percent=percent, commas="{:,}".format)
    environment.filters["in_words"] = in_words
    environment.tests["address"] = is_address
    return environment

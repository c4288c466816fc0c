"""Markdown: its words without their marks. Front matter gives the fields, and a heading at the top the title."""

import re
from collections.abc import Iterator

import yaml
from markdown_it import MarkdownIt

from sequela.extractors.readers.cleaning import RecordError
from sequela.extractors.readers.file_types.markup import text_of
from sequela.extractors.readers.formats import File, Raw, plain_text
from sequela.extractors.readers.limits import MAX_CHARACTERS

_FRONT_MATTER = re.compile(r"---[ \t]*\n((?=[\w\"'#-]).*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_CODE = ("fence", "code_block")


def read(file: File) -> Iterator[Raw]:
    for raw in plain_text(file):
        text = raw.value["text"] if isinstance(raw.value, dict) else None
        yield raw._replace(value=_record(text)) if text and len(text) <= MAX_CHARACTERS else raw


def _record(source: str) -> dict[str, object]:
    front = _FRONT_MATTER.match(source)
    record = _fields(front[1]) if front else {}
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    tokens = parser.parse(source[front.end() :] if front and record else source)
    tokens = [token for token in tokens if token.type not in _CODE]
    if tokens and tokens[0].tag == "h1":
        heading = text_of(parser.renderer.render(tokens[:3], parser.options, {}))
        if record.setdefault("title", heading) == heading:
            tokens = tokens[3:]
    return record | {"text": text_of(parser.renderer.render(tokens, parser.options, {}))}


def _fields(front: str) -> dict[str, object]:
    """Values stay as they are written. Aliases could make a few lines stand for gigabytes."""
    try:
        if any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(front, yaml.BaseLoader)):
            raise RecordError("the front matter has an alias, which is never expanded; write the value out")
        fields = yaml.load(front, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        cause = getattr(error, "problem", None) or "it is nested too deep"
        raise RecordError(f"the front matter is not valid YAML ({cause}); mend it") from None
    return {name.lower(): value for name, value in fields.items()} if isinstance(fields, dict) else {}

"""Mailboxes and single messages: the subject, the date and the sender's own words. Attachments are not read."""

import email
import email.policy
import email.utils
import re
from collections.abc import Iterator
from email.errors import MessageError
from email.message import EmailMessage
from functools import partial
from typing import cast

from sequela.extractors.readers.cleaning import RecordError
from sequela.extractors.readers.decoding import decode, decoding_error
from sequela.extractors.readers.file_types.markup import declared_encoding, text_of
from sequela.extractors.readers.formats import File, Raw, filled
from sequela.extractors.readers.limits import MAX_LINE, MAX_MARKUP, MEGABYTE, read_whole

# Some programs leave a body's "From " as it is, so the time of day must follow too.
_ENVELOPE = re.compile(rb"(?:\xef\xbb\xbf)?From \S.{0,200} \d\d?:\d\d")
_ESCAPED = re.compile(rb">+From ")
_SIGNATURE = re.compile(r"^(?:-- |-{14} next part -{14})$", re.MULTILINE)
_QUOTED = re.compile(r"^(?:.{0,200}(?:wrote|>): *\n+)?(?:>.*\n?)+", re.MULTILINE)
_MAX_LINES = 1_000_000
_TOO_LONG = f"the message is past the limit of {MAX_MARKUP // MEGABYTE} MB or {_MAX_LINES:,} lines; remove it"


def read_one(file: File) -> Iterator[Raw]:
    yield Raw(None, _record(read_whole(file.stream, MAX_MARKUP, "the message"), file.encoding), file.name or None)


def read_box(file: File) -> Iterator[Raw]:
    """The module `mailbox` needs a plain file on disk, so the messages are parted here."""
    start, message = 0, bytearray()
    for number, line in enumerate(iter(partial(file.stream.readline, MAX_LINE), b""), 1):
        if _ENVELOPE.match(line):
            if start:
                yield Raw(start, _record(bytes(message), file.encoding))
            start, message = number, bytearray()
        elif not start and line.strip():
            raise RecordError('it is not a mailbox, whose messages begin with "From "; give --input-format')
        elif len(message) <= MAX_MARKUP:
            message += line[1:] if _ESCAPED.match(line) else line
    if start:
        yield Raw(start, _record(bytes(message), file.encoding))


def _record(data: bytes, encoding: str | None) -> dict[str, object] | RecordError:
    """A list's copy of a message has the same Message-ID as the direct one, so the content names the document."""
    if len(data) > MAX_MARKUP or data.count(b"\n") > _MAX_LINES:
        return RecordError(_TOO_LONG)
    try:
        message = email.message_from_bytes(data, policy=email.policy.default)
        sent = getattr(message["date"], "datetime", None)
        return filled(
            title=" ".join(message.get("subject", "").split()),
            date=sent.isoformat() if sent else None,
            text=_words(message, encoding),
            author=_sender(message),
            message_id=message.get("message-id", "").strip("<> "),
        )
    except RecordError as error:
        return error
    except (RecursionError, MessageError, ValueError, LookupError, AttributeError):  # `email` lets these through.
        return RecordError("the message is damaged, or its parts are nested too deep; remove it")


def _sender(message: EmailMessage) -> str:
    """The name without the address. Archives of lists write "name at host (Name)"."""
    written = next((value for name, value in message.raw_items() if name.lower() == "from"), "")
    name = email.utils.parseaddr(written.replace(" at ", "@", 1))[0]
    return str(email.policy.default.header_fetch_parse("subject", name))


def _words(message: EmailMessage, encoding: str | None) -> str:
    """Quotations of earlier messages would report their events again."""
    if (body := message.get_body(("plain", "html"))) is None:
        return ""
    data = cast(bytes, body.get_payload(decode=True))
    text = decode(data, encoding or declared_encoding(data, body.get("content-type", ""))).replace("\r\n", "\n")
    if error := decoding_error(text, encoding):
        raise error
    if body.get_content_subtype() == "html":
        return text_of(text)
    return re.sub("\n{3,}", "\n\n", _QUOTED.sub("\n", _SIGNATURE.split(text, 1)[0])).strip()

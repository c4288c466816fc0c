"""Web archives: a document for each captured page that has an article, and for each text that a crawler made."""

from collections.abc import Iterator
from typing import Any

from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed

from sequela.extractors.readers.cleaning import RecordError
from sequela.extractors.readers.decoding import decode, decoding_error
from sequela.extractors.readers.file_types.pages import NoArticle, article
from sequela.extractors.readers.formats import File, Raw, filled
from sequela.extractors.readers.limits import MAX_MARKUP, read_whole


def read(file: File) -> Iterator[Raw]:
    """One address may be captured many times, so the content names a document. The day of capture is not its date."""
    if not file.stream.peek().lstrip().startswith(b"WARC/"):
        raise RecordError("it is not a WARC file; convert it, or give --input-format")
    try:
        for number, record in enumerate(ArchiveIterator(file.stream), 1):
            try:
                if page := _page(record, file.encoding):
                    yield Raw(number, page)
            except NoArticle:
                pass
            except RecordError as error:
                yield Raw(number, error)
    except (ArchiveLoadFailed, AttributeError, ValueError):  # The last two come of missing headers.
        raise RecordError("the archive is damaged from here on; fetch the file again") from None


def _page(record: Any, encoding: str | None) -> dict[str, object] | None:
    http = record.http_headers
    if record.rec_type not in ("response", "resource", "conversion") or (http and http.get_statuscode() != "200"):
        return None
    kind = ((http.get_header("Content-Type") if http else record.content_type) or "").lower()
    if "html" not in kind and record.rec_type != "conversion":
        return None
    data, url = read_whole(record.content_stream(), MAX_MARKUP, "the page"), record.rec_headers["WARC-Target-URI"]
    record.raw_stream.read(1024)
    if getattr(record.raw_stream, "limit", 0) and not record.raw_stream.read(1):
        raise RecordError("the record stops short; fetch the file again")
    if "html" in kind:
        return article(data, encoding, url, kind)
    if error := decoding_error(text := decode(data, encoding), encoding):
        raise error
    return filled(text=text.strip(), url=url) if text.strip() else None

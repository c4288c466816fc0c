"""Times the readers in each format, and counts what the language check refuses.

python benchmarks/reading.py JSONL_FILE_OR_FOLDER...
"""

import csv
import gzip
import json
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sequela import Reader, Rejection


def timed(label: str, sources: Any, **options: Any) -> None:
    start, count, refused = time.process_time(), 0, []
    for count, item in enumerate(Reader(sources, **options), 1):  # noqa: B007
        if isinstance(item, Rejection) and "not English" in item.cause:
            refused.append(item)
    each = (time.process_time() - start) / count * 1e6
    print(f"{label:32} {count:9,} records {each:7.1f} µs each, {len(refused)} not English")
    for item in refused[:5]:
        print("   ", item)


def copies(sources: list[str], folder: Path) -> Iterator[Path]:
    """The first 50,000 documents, saved in other ways."""
    documents = (item.document for item in Reader(sources, any_language=True) if not isinstance(item, Rejection))
    rows = [
        {"id": at, "date": each.date, "text": each.text} for at, each in zip(range(50_000), documents, strict=False)
    ]
    (folder / "array.json").write_text(json.dumps(rows, indent=1))
    (folder / "lines.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode()))
    for name, encoding in (("utf-8.csv", "utf-8"), ("day-first-cp1252.csv", "cp1252")):
        if "day-first" in name:
            rows = [row | {"date": "/".join(reversed(str(row["date"] or "")[:10].split("-")))} for row in rows]
        with (folder / name).open("w", encoding=encoding, errors="replace", newline="") as file:
            writer = csv.DictWriter(file, ["id", "date", "text"])
            writer.writeheader()
            writer.writerows(rows)
    return iter(sorted(folder.iterdir()))


def main(sources: list[str]) -> None:
    timed("without the language check", sources, any_language=True)
    timed("with it", sources)
    with tempfile.TemporaryDirectory() as folder:
        for path in copies(sources, Path(folder)):
            timed(path.name, path)


if __name__ == "__main__":
    main(sys.argv[1:])

"""The peer: en_core_web_sm with textacy's triples. It runs in an environment of its own, and stores nothing.

Usage: peer.py MODEL INPUT BATCH_SIZE...   Prints the CPU seconds that each batch size took, loading left out.
"""

import json
import sys
import time
from pathlib import Path

import spacy
from textacy.extract.triples import subject_verb_object_triples


def main(model: str, input: str, *batch_sizes: str) -> None:
    # conda-forge's package keeps the pipeline some folders down.
    nlp = spacy.load(next(Path(model).rglob("config.cfg")).parent)
    seconds = {}
    for size in batch_sizes:
        started = time.process_time()
        with open(input, encoding="utf-8") as lines:
            for doc in nlp.pipe((json.loads(line)["text"] for line in lines), batch_size=int(size)):
                list(subject_verb_object_triples(doc))
        seconds[size] = time.process_time() - started
    print(json.dumps(seconds))


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Has spaCy's en_core_web_trf label names and word classes, since no open corpus of news has them."""

import json
import random
from pathlib import Path

import spacy
from spacy.tokens import Doc

from sequela.extractors.training.texts import labellable_texts, split

SHARES = {"current-events": 0.64, "qanom": 0.16, "ewt": 0.16, "cnc": 0.04}
CHUNK = 256


def label_entities(data: Path, pipeline: Path, output: Path, *, records: int) -> None:
    """Write a line of `words`, `tags` and `entities` for each sentence. Run again, it goes on where it stopped."""
    rng = random.Random(0)
    texts = labellable_texts(data)
    chosen = [
        text for name, share in SHARES.items() for text in rng.sample(list(texts[name].values()), int(share * records))
    ]
    rng.shuffle(chosen)
    todo = [words for text in chosen for words in split(text) if len(words) <= 100]
    done = len(output.read_bytes().splitlines()) if output.exists() else 0
    nlp = spacy.load(pipeline, exclude=["parser", "lemmatizer", "attribute_ruler"])
    for first in range(done, len(todo), CHUNK):
        docs = [Doc(nlp.vocab, words=words) for words in sorted(todo[first : first + CHUNK], key=len)]
        rows = [
            {
                "words": [token.text for token in doc],
                "tags": [token.tag_ for token in doc],
                "entities": [f"{token.ent_iob_}-{token.ent_type_}" if token.ent_type else "O" for token in doc],
            }
            for doc in nlp.pipe(docs, batch_size=16)
        ]
        with output.open("a", encoding="utf-8") as file:
            file.write("".join(json.dumps(row) + "\n" for row in rows))

"""Makes the built-in rules from a store: `python -m sequela.queries.prediction.shipping STORE`."""

import os
import sys

from sequela.graph.folder import StoreFolder
from sequela.graph.snapshots import Snapshot
from sequela.ontology.lexicon import Lexicon
from sequela.queries.prediction.learning import learn
from sequela.queries.prediction.model import BUILT_IN
from sequela.queries.prediction.precedents import Example, gather
from sequela.queries.prediction.ranking import Blend

LAST_DAY = 20211231  # Later years test prediction.
BLEND = Blend(sense=0.7, reader=0.92)
"""More common sense than a store's: these rules answer for any news, and their editors noted above all deaths."""


def detached(example: Example) -> Example:
    """Without its pointers into the store, which users do not have. The record's id and offsets still tell it apart."""
    precedent = example.precedent
    cause, effect = ("/".join(iri.rsplit("/", 2)[1:]) for iri in (precedent.cause_iri, precedent.effect_iri))
    return example._replace(precedent=precedent._replace(cause_iri=cause, effect_iri=effect, documents=()))


def main(store: str) -> None:
    threads = os.cpu_count() or 1
    examples = list(map(detached, gather(Snapshot(StoreFolder(store)), LAST_DAY, threads).examples))
    learn(
        examples,
        BUILT_IN,
        Lexicon.load(),
        threads=threads,
        on_progress=print,
        input_version=0,
        until=LAST_DAY,
        blend=BLEND,
    )


if __name__ == "__main__":
    main(*sys.argv[1:])

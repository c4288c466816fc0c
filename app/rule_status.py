"""Whether a store has rules. Apart from learning, so that `status` need not import the encoder."""

from typing import NamedTuple

from sequela.graph.deposit.belongings import model_name
from sequela.graph.snapshots import Snapshot


class RuleStatus(NamedTuple):
    rules: int
    """0 until the first `learn`."""
    is_stale: bool
    """Documents have changed since, or this release cannot read the rules."""


def rule_status(snapshot: Snapshot) -> RuleStatus:
    if model_name(snapshot.store, snapshot.names) is None:
        return RuleStatus(0, False)
    from sequela.queries.prediction import keeping  # NumPy is slow to import
    from sequela.queries.prediction.model import ModelError

    try:
        model = keeping.stored_model(snapshot)
    except ModelError:
        return RuleStatus(0, True)
    return RuleStatus(model.rule_count, keeping.is_stale(snapshot, model)) if model else RuleStatus(0, False)

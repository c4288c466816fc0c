"""The files of the work folder, which carry the prepared data to a machine that has PyTorch but not the corpora."""

TRAINING = "training.jsonl"
HELD_OUT = "held-out.jsonl"
TERMS = "terms.json.gz"
UNLABELLED = "unlabelled.json.gz"

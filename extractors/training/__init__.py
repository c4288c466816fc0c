"""Trains the tagger. See docs/tagger.md; needs the `train` extra."""

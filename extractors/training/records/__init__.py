"""Trains the record tagger: the shipped one for archaeology, and users' own. See docs/training.md."""

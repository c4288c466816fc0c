"""Annotated passages: read from JSON Lines and brat, checked, and compared with the tagger's marks."""

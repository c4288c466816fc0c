"""Compiles VerbNet to OWL, and WordNet to the word tables. Run at build time; the output is committed."""

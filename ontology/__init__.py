"""The ontology: Turtle sources, the vocabulary and the verb lexicon."""

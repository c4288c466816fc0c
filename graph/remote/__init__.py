"""Another SPARQL 1.1 store: talking to it, and keeping a copy of the graph in it."""

"""From records to RDF, and the store that keeps it."""

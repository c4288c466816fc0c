"""Which past events a new one brings back (Kanhabua, Nguyen and Niederée, 2014). Only `triples` knows of RDF."""

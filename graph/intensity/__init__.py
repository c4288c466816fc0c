"""Topics and their intensity, tracked together (Krause, Leskovec and Guestrin, 2006). Only `statements` knows RDF."""

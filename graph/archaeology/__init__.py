"""Archaeological records as RDF: in our own terms and, at the same time, in CIDOC CRM."""

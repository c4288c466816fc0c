"""The neural tagger: one pass over each sentence gives its syntax, entities, events and their arguments."""

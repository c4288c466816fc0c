"""From files to checked records. `sources.Reader` is the way in; the other modules are its steps."""

"""A reader for each type of file. `choice` picks among them, and each imports its library only when it is used."""

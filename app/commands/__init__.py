"""The command line. Each command parses, calls the Python API and prints; heavy imports wait until it runs."""

"""Events in archaeological records, after Byrne and Klein."""

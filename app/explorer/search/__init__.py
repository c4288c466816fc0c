"""An index of the events, derived from the store, which has none of words or ranges. It can always be made again."""

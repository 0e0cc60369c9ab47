"""Where a difference probably came from. Nothing here writes."""

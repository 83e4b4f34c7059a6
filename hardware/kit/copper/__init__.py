"""From circuits to routed boards and the files that a board house needs."""

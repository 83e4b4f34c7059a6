"""One game: its events, its dice and the `Game` that everything plays through."""

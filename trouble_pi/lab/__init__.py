"""Many games between computer players: the odds, their reports and plots, and training."""

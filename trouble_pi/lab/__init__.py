"""Many simulated games at once: the odds, training, the soak and the benchmarks."""

"""A Pico for the simulator, which runs the real firmware's source, and its USB cable."""

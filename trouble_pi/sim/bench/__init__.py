"""The bench: the simulator in real time, behind its page in a browser."""

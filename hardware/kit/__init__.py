"""Generates the kit's files from the classic board's file. Lengths are millimetres throughout."""

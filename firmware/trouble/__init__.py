"""The Pico's side of docs/protocol.md, in MicroPython.

`trouble-pi flash` adds settings.py, with the pins, the pixels and the current cap, and the
host's own debounce.py.
"""

"""The computer around the board: systemd, the package's set-up, and `doctor`'s checks.

`systemd/install` runs before any library is there, so `setup`, `start`, `boot` and `files`
may import nothing that needs one.
"""

"""The computer around the board: systemd, the package's scripts, and `doctor`'s checks.

`systemd/install` runs before any library is there, so `package`, `start`, `boot` and `files`
may import nothing that needs one.
"""

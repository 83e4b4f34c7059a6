"""Finding what is wrong with a board, and learning how it is wired, with its maker's hands.

Both know only the devices' roles, so they work on either build and on the simulator.
"""

# trouble-pi firmware. `trouble-pi flash` knows its own main.py by these first words.
from trouble.loop import run

run()

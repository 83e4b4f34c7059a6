"""What a disk may hold after a power cut, from a trace of a process's system calls.

Only a sync makes anything safe. Of a file's other writes, each sector may be old, new or rubbish.
Changes to the folder's names reach the disk in order, but any number of the last may be missing.
"""

import re
from pathlib import Path

CALLS = "openat,write,pwrite64,ftruncate,fsync,fdatasync,rename,renameat,renameat2,unlink,unlinkat"
STRACE = [
    "strace",
    "-f",
    "-qq",
    "-e",
    "signal=none",
    "-y",
    "-xx",
    "-s",
    "70000",
    "-e",
    f"trace={CALLS}",
    "-o",
]
SECTOR = 512
_TEXT = re.compile(r'["<]((?:\\x\w\w)*)[">]')


def cut_off(table, folder):
    """Switch off, leaving the files as they are. Closing SQLite's connection would tidy them."""
    files = {path: path.read_bytes() for path in folder.iterdir()}
    table.sim.power_off()
    for path, data in files.items():
        path.write_bytes(data)


class File:
    def __init__(self, data=b""):
        self.safe, self.now, self.touched = data, bytearray(data), set()

    def write(self, at, data):
        self.now = self.now.ljust(at, b"\0")
        self.now[at : at + len(data)] = data
        self.touched |= set(range(at // SECTOR, (at + len(data) - 1) // SECTOR + 1))

    def sync(self):
        self.safe, self.touched = bytes(self.now), set()

    def after_a_cut(self, random, luck):
        size = len(self.now if random.random() < luck else self.safe)
        data = bytearray(self.safe.ljust(size, b"\0")[:size])
        for at in sorted(sector * SECTOR for sector in self.touched if sector * SECTOR < size):
            length = min(SECTOR, size - at)
            if random.random() < luck:
                data[at : at + length] = self.now[at : at + length].ljust(length, b"\0")
            elif random.random() < luck:
                data[at : at + length] = random.randbytes(length)
        return bytes(data)


class Disk:
    """One folder of it."""

    def __init__(self, folder):
        self.folder = folder
        self.names = [{path.name: File(path.read_bytes()) for path in folder.iterdir()}]
        """As of the folder's last sync, and after each change since."""
        self.said = []
        """The lines that the process has printed."""
        self.syncs = self.blocks = 0
        """The blocks are those of 4 KiB that the syncs have sent to the card."""
        self._offsets = {}

    def after_a_cut(self, random, luck):
        """`luck` is the chance that anything unsynced has reached the disk."""
        files = random.choice(self.names) if 0 < luck < 1 else self.names[-luck]
        return {name: file.after_a_cut(random, luck) for name, file in files.items()}

    def follow(self, trace):
        """Pauses just before each sync, when most is at risk, and after each printed line."""
        for line in trace.read_text().splitlines():
            call, arguments, result = re.fullmatch(r"\d+ +(\w+)\((.*)\) += (\S+).*", line).groups()
            texts = [bytes.fromhex(text.replace("\\x", "")) for text in _TEXT.findall(arguments)]
            if result == "-1":
                continue
            if call == "write" and arguments.startswith("1<"):
                self.said += texts[1].decode().splitlines()
                yield
                continue
            paths = [Path(text.decode()) for text in (texts[:1] if "write" in call else texts)]
            names = [path.name for path in paths if path.parent == self.folder]
            if "sync" in call and (names or paths == [self.folder]):
                self.syncs += 1
                yield
                if names:
                    file = self.names[-1][names[0]]
                    self.blocks += len({sector // 8 for sector in file.touched})
                    file.sync()
                else:
                    del self.names[:-1]
            elif names:
                self._change(call, names, arguments, texts[-1])

    def _change(self, call, names, arguments, data):
        files, name, last = dict(self.names[-1]), names[0], arguments.rpartition(" ")[2]
        if call == "openat":
            self._offsets[name] = 0
            if "O_TRUNC" in arguments and name in files:
                files[name].now.clear()
            files.setdefault(name, File())
        elif "write" in call:
            at = int(last) if call == "pwrite64" else self._offsets[name]
            files[name].write(at, data)
            self._offsets[name] = at + len(data)
        elif call == "ftruncate":
            files[name].now = files[name].now.ljust(int(last), b"\0")[: int(last)]
        elif call.startswith("rename"):
            files[names[1]] = files.pop(name)
        else:
            del files[name]
        if files != self.names[-1]:
            self.names.append(files)

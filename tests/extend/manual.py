"""The files that docs/extending.md says to save. As a program, it saves them where it is run."""

import re
from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs" / "extending.md").read_text(encoding="utf-8")
FILES = dict(re.findall(r"Save this as `(.+?)`[^\n]*\n\n```python\n(.*?)```", PAGE, re.S))


def save(folder):
    for name, source in FILES.items():
        (folder / name).write_text(source, encoding="utf-8")


if __name__ == "__main__":
    save(Path())

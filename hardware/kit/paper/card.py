"""The card for the box, in each language. `python -m kit.paper.card FOLDER` writes only these."""

import sys
from pathlib import Path

import segno
import shapely
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from trouble_pi import config, words
from trouble_pi.common.errors import Problem

from ..drawing import A4, INK, PAINTS, Page, save_pdf, save_png
from ..geometry import Point, disc, oblong, put
from . import pictures

_PANELS = {
    "card.home": (pictures.home, (10, 218, 70, 273)),
    "card.pop": (pictures.pop, (75, 218, 135, 273)),
    "card.six": (pictures.six, (140, 218, 200, 273)),
    "card.move": (pictures.move, (10, 141, 70, 196)),
    "card.bump": (pictures.bump, (75, 141, 135, 196)),
    "card.mistake": (pictures.mistake, (140, 141, 200, 196)),
    "card.win": (pictures.win, (10, 23, 135, 119)),
}
_LEADING, _SMALLEST = 1.25, 2.5


def _width(line: str, size: float, weight: str) -> float:
    font = FontProperties(size=size, weight=weight)
    return text_to_path.get_text_width_height_descent(line, font, ismath=False)[0]


def _wrapped(text: str, width: float, size: float, weight: str) -> list[str]:
    lines: list[str] = []
    for word in text.split(" "):
        if lines and _width(longer := f"{lines[-1]} {word}", size, weight) <= width:
            lines[-1] = longer
        else:
            lines.append(word)
    return lines


class Card(Page):
    def __init__(self, language: str) -> None:
        super().__init__(A4)
        self.language = language
        self._write("card.title", (105, 283), (190, 13), 10, "bold")
        for number, (name, (picture, (left, bottom, right, top))) in enumerate(_PANELS.items(), 1):
            frame = shapely.box(left, bottom, right, top).buffer(-4).buffer(4)
            for label, at in picture(self, frame).items():
                self.shape(oblong(at, 22, 6.4, corner=3), "white", INK, 0.3)
                self._write(label, at, (20, 6.4), 4, "bold")
            self.shape(frame, edge=INK, width=0.5)
            self.shape(disc(corner := (left + 4, top - 4), 5.2), PAINTS["red"], "white", 0.8)
            self.text(str(number), (corner[0], corner[1] - 0.6), 7, "white", weight="bold")
            room = right - left - 1, min(18, bottom - 10)
            self._write(name, ((left + right) / 2, bottom - 1 - room[1] / 2), room, 4)
        self._warning()
        self._companion()

    def _write(
        self, name: str, at: Point, room: Point, size: float, weight: str = "normal"
    ) -> None:
        """Centred in its room, at the largest size that fits."""
        text = words.worded([words.Message(name)], self.language)
        while size >= _SMALLEST:
            lines = _wrapped(text, room[0], size, weight)
            widest = max(_width(line, size, weight) for line in lines)
            if widest <= room[0] and len(lines) * size * _LEADING <= room[1]:
                # Lines of even length, so that the last is not one short word.
                evener = (_wrapped(text, widest * n / 20, size, weight) for n in range(10, 20))
                lines = next((one for one in evener if len(one) == len(lines)), lines)
                for n, line in enumerate(lines):
                    y = at[1] + ((len(lines) - 1) / 2 - n) * size * _LEADING - 0.36 * size
                    self.text(line, (at[0], y), size, va="baseline", weight=weight, gid=name)
                return
            size = round(size - 0.1, 1)
        raise Problem(f"{self.language}.toml: {name} is too long for the card. Shorten it.")

    def _warning(self) -> None:
        self.shape(oblong((170, 88), 60, 62, corner=4), "#fff3c4", INK, 0.5)
        self.text("⚠", (170, 111), 12)
        self._write("card.magnets", (170, 98), (54, 14), 4, "bold")
        self._write("card.magnets_advice", (170, 75), (54, 31), 3.2)

    def _companion(self) -> None:
        # With the Pi named as the installing guide has it.
        address = f"http://trouble.local:{config.load(board='tiles').companion_port}/"
        self._write("card.companion", (170, 49), (60, 10), 3.2)
        rows, cell = segno.make_qr(address, error="m").matrix, 0.9
        dark = [(x, -y) for y, row in enumerate(rows) for x, on in enumerate(row) if on]
        cells = shapely.union_all([shapely.box(x, y - 1, x + 1, y) for x, y in dark])
        code = shapely.transform(cells, lambda points: points * cell)
        self.shape(put(code, (170 - len(rows) * cell / 2, 42)), "black")
        self.text(address, (170, 13), 3.2, weight="bold")


def write(out: Path) -> None:
    for language in words.LANGUAGES:
        card = Card(language)
        if language == words.ENGLISH:
            save_pdf(out / "card.pdf", card)
            save_png(card.image(110), out / "card.png")
        else:
            save_pdf(out / f"card-{language}.pdf", card)


if __name__ == "__main__":
    try:
        write(Path(sys.argv[1]))
    except Problem as problem:
        sys.exit(str(problem))

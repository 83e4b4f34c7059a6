"""What an eye and an ear get from a simulated board."""

from itertools import groupby

FRAME_MS = 1000 / 60


def grey(colour):
    return 0.2126 * colour[0] + 0.7152 * colour[1] + 0.0722 * colour[2]


def look(table):
    """The colour of each hole, and then of each pixel under the dome."""
    table.sim.draw()
    sent = table.sim.electronics.pixels
    return list(zip(sent[::3], sent[1::3], sent[2::3], strict=True))


def film(table, ms, step=20):
    """Every pixel's grey level over time, by hole name or by number under the dome."""
    frames = []
    for _ in range(ms // step):
        table.sim.wait(step)
        frames.append(map(grey, look(table)))
    pixels = (*table.view.board.names, *range(table.sim.config.die.pixel_count))
    return dict(zip(pixels, map(list, zip(*frames, strict=True)), strict=True))


def rises(levels, least=0.25):
    """The frames at which a pixel has brightened by this share of its peak since its last dip."""
    found, extreme, rising, swing = [], levels[0], False, least * max(levels)
    for at, level in enumerate(levels):
        if not rising and level - extreme > swing:
            found.append(at)
            rising = True
        elif rising and extreme - level > swing:
            rising = False
        extreme = max(extreme, level) if rising else min(extreme, level)
    return found


def flashes_too_fast(levels, step):
    flashes = rises(levels, 0.1)
    return any((b - a) * step < 1000 for a, b in zip(flashes, flashes[3:], strict=False))


def listen(table, ms):
    """The buzzer's hertz, frame by frame."""
    tones = []
    for _ in range(round(ms / FRAME_MS)):
        table.sim.draw()
        tones.append(table.sim.electronics.tone)
        table.sim.wait(FRAME_MS)
    return tones


def notes(tones):
    return [hertz for hertz, _ in groupby(tones) if hertz]

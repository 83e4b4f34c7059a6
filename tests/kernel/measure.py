"""Figures through the real libraries: `python -m tests.kernel.measure [MODEL ...]`."""

import json
import sys
import tempfile
import time
from contextlib import closing
from functools import partial
from itertools import chain, cycle, pairwise
from math import ceil
from pathlib import Path
from random import Random
from statistics import mean, median

from tests.kernel.hand import SETTINGS, Hand
from tests.kernel.pi import MODELS, FakePi, native_python
from tests.kernel.wires import now
from trouble_pi.common.bits import each

_SAMPLES = 200
_STALLS = """
stalls = []
for level in range(100):
    times = [time.monotonic()]
    devices.pixels.show(0, bytes([level]) * 3 * hardware.strip.count)
    while times[-1] < times[0] + 0.016:
        time.sleep(0.0002)
        times.append(time.monotonic())
    stalls.append(1000 * max(later - earlier for earlier, later in zip(times, times[1:])))
print(stalls)
"""
_NOTES = """
began = []
for hertz, seconds, rest in {notes}:
    time.sleep(rest)
    began.append(1000 * time.monotonic())
    devices.buzzer.sound(hertz)
    time.sleep(seconds)
    devices.buzzer.sound(0)
print(began)
"""


def _spread(samples):
    worst = sorted(samples)[ceil(0.99 * len(samples)) - 1]
    return f"median {median(samples):.1f} ms, 99th percentile {worst:.1f} ms"


def _printed(pi, script):
    assert pi.with_devices(script).wait() == 0, pi.said
    return json.loads(pi.said)


def _rises(pi, notes):
    """For each note, when the buzzer's pin rose, from the moment that it was asked for."""
    began = _printed(pi, _NOTES.format(notes=notes))
    rises = [one.at for one in pi.wires.writes(pi.wires.config.hardware.buzzer_pin) if one.high]
    return [[at - b for at in rises if b <= at < end] for b, end in pairwise((*began, now()))]


def libraries(pi):
    yield "Longest stop of another thread in a frame", _spread(_printed(pi, _STALLS))
    pitches = (523, 1047, 1568)
    for hertz, rises in zip(pitches, _rises(pi, [(h, 1, 0.05) for h in pitches]), strict=True):
        played = 1000 / median(later - earlier for earlier, later in pairwise(rises))
        yield f"A note of {hertz} Hz", f"{100 * (played / hertz - 1):+.1f}%"
    random = Random(0)
    clicks = _rises(pi, [(1319, 0.02, random.uniform(0.05, 0.07)) for _ in range(100)])
    starts = [rises[0] for rises in clicks if rises]
    yield "Start of a 20 ms click", f"{_spread(starts)}; {len(clicks) - len(starts)} of 100 lost"


def _processor_ms(pi):
    threads = Path(f"/proc/{pi.process.pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e6


def _colour(frame, pixel):
    return frame.pixels[3 * pixel : 3 * pixel + 3]


def _ms_to_change(pi, act, pixel):
    """Until a steady pixel is another colour."""

    def changed():
        return [f for f in pi.wires.frames[seen:] if f.began > began and _colour(f, pixel) != was]

    was, seen, began = _colour(pi.wires.frames[-1], pixel), len(pi.wires.frames), now()
    act()
    time.sleep(0.06)
    first = pi.until(changed)[0]
    return first.lit - began


def _latencies(pi, hand):
    config, frames, random = pi.wires.config, pi.wires.frames[-40:], Random(0)
    board, lifts, presses = config.board, [], []
    homes = set(each(sum(board.home_holes))) & pi.wires.pegs
    holes = cycle(hole for hole in homes if len({_colour(f, hole) for f in frames}) == 1)
    ring = (board.hole_count + place for place in config.die.ring)
    dark = next(pixel for pixel in ring if not any(any(_colour(f, pixel)) for f in frames))

    def pause(least):
        time.sleep(least + random.uniform(0, 0.05))

    while len(lifts) < _SAMPLES:
        lifts.append(_ms_to_change(pi, partial(hand.lift, hole := next(holes)), hole))
        hand.place(hole)
        pause(0.03)
        presses.append(_ms_to_change(pi, partial(pi.wires.press, True), dark))
        pi.wires.press(False)
        # The ring answers only three presses a second, and ten seconds of them are chatter.
        pause(0.25 if len(presses) % 20 else 0.6)
    yield "Peg lifted to pixels lit", _spread(lifts)
    yield "Dome pressed to pixels lit", _spread(presses)


def _gaps_in_a_tumble(pi, hand):
    began = now()
    hand.pop()
    times = [frame.lit for frame in pi.wires.frames if began + 150 < frame.lit < began + 690]
    return [later - earlier for earlier, later in pairwise(times)]


def game(pi, hand):
    began = now()
    pi.start("run", "--data-dir", pi.folder / "games")
    # A Pico with no host lights only the dome.
    holes = slice(3 * pi.wires.config.board.hole_count)
    lit = pi.until(
        lambda: [f.lit for f in pi.wires.frames if f.lit > began and any(f.pixels[holes])]
    )
    yield "Start to first light", f"{(lit[0] - began) / 1000:.2f} s"
    pi.until(lambda: "http://" in pi.said)
    time.sleep((lit[0] - began) / 500)  # The companion is loaded after the first light.
    hand.start_game()
    gaps = _gaps_in_a_tumble(pi, hand)
    for _ in range(2):
        hand.move()
        gaps += _gaps_in_a_tumble(pi, hand)
    yield "Frames a second in a tumble", f"{1000 / mean(gaps):.1f}, longest gap {max(gaps):.0f} ms"
    time.sleep(1)
    began, used = now(), _processor_ms(pi)
    time.sleep(10)
    share = 100 * (_processor_ms(pi) - used) / (now() - began)
    yield "Processor, waiting for a move", f"{share:.1f}%"
    yield from _latencies(pi, hand)


def _at_the_end(pi):
    yield "A frame's transfer", f"{mean(f.ended - f.began for f in pi.wires.frames):.2f} ms"
    kilobytes = int(pi.proc("status").partition("VmHWM:")[2].split()[0])
    yield "Memory, peak", f"{kilobytes / 976.6:.1f} MB"


def report(title, *parts):
    print(title)
    for measure, figure in chain(*parts):
        print(f"  {measure:<44}{figure}", flush=True)


def main(models):
    with tempfile.TemporaryDirectory() as scratch:
        python = native_python(Path(scratch))
        for model in models or MODELS:
            with closing(FakePi(Path(scratch, model), python, model, SETTINGS)) as pi:
                report(model, libraries(pi), game(pi, Hand(pi)), _at_the_end(pi))


if __name__ == "__main__":
    main(sys.argv[1:])

"""The benchmark's parts, and the target for each figure."""

import asyncio
import json
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from math import ceil
from pathlib import Path
from statistics import median

import aiohttp

from ...common.errors import Problem
from ...store import backup
from ...store.database import FILE_NAME, Reader, user_dir
from ...testing import Table
from . import Row, engine_race, full_store

CLIENTS = 5
_PATIENCE_S = 60
_COUNTS = Path("/proc/self/io")


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port: int = probe.getsockname()[1]
        return port


async def _first_page(session: aiohttp.ClientSession) -> float:
    for _ in range(_PATIENCE_S * 50):
        with suppress(aiohttp.ClientConnectionError):
            async with session.get("/") as reply:
                reply.raise_for_status()
                await reply.read()
                return time.time()
        await asyncio.sleep(0.02)
    raise Problem(f"the benchmark's board served no page within {_PATIENCE_S} s.")


async def _watch(session: aiohttp.ClientSession) -> None:
    async with session.ws_connect("/api/live") as feed:
        async for _ in feed:
            pass


async def _run(module: str, *arguments: object) -> dict[str, float]:
    """The module gets a port and these arguments, waits for a line, and prints JSON."""
    port, began = _free_port(), time.time()
    command = ["-m", f"{__package__}.{module}", str(port), *map(str, arguments)]
    pipe = asyncio.subprocess.PIPE
    child = await asyncio.create_subprocess_exec(sys.executable, *command, stdin=pipe, stdout=pipe)
    try:
        async with aiohttp.ClientSession(f"http://127.0.0.1:{port}") as session:
            served = await _first_page(session)
            watchers = [asyncio.create_task(_watch(session)) for _ in range(CLIENTS)]
            output, _ = await child.communicate(b"go\n")
            await asyncio.gather(*watchers)
    finally:
        if child.returncode is None:
            child.kill()
    if child.returncode:
        raise Problem("the benchmark's board stopped early; its message is above.")
    found: dict[str, float] = json.loads(output)
    return found | {"began": began, "served": served}


def _written() -> int:
    return int(re.findall(r"(?m)^write_bytes: (\d+)", _COUNTS.read_text())[0])


def wear(scale: float) -> Iterator[Row]:
    """What a pop writes to the card, by Linux's own count.

    The folder is beside the user's games, since /tmp may be in memory.
    """
    if not _COUNTS.exists():
        return
    user_dir().parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=user_dir().parent) as folder:
        before, pops = _written(), 0
        for seed in range(ceil(10 * scale)):
            with closing(full_store.played(seed, "ideal", Path(folder))) as sim:
                pops += sim.view.game.pops if sim.view.game else 0
        yield Row("Written for each pop", (_written() - before) / pops / 1000, "kB", 25)


def board(wiring: str, scale: float) -> Iterator[Row]:
    found = asyncio.run(_run("session", wiring, scale))
    yield Row("Start to first light", found["first_light"] - found["began"], "s", 0.3)
    yield Row("Start to first page", found["served"] - found["began"], "s", 1.5)
    allowed = 10 if wiring == "pico" else 20
    yield Row("Lift to pixels, 99th percentile", found["lift"], "ms", allowed)
    yield Row("Press to pixels, 99th percentile", found["press"], "ms", allowed)
    yield Row("Peg placed to move counted, worst", found["move"], "ms", 150)
    for key, when in (("animating", ""), ("slow_disk", ", 300 ms flushes")):
        yield Row(f"Animation{when}", found[f"{key}_fps"], "frames/s", least=59.5)
        yield Row(f"Late frames{when}", found[f"{key}_late"], "%", 1)
    for state, most in (("waiting", 4), ("animating", 10), ("dimmed", 1)):
        yield Row(f"Processor, {state}", found[f"{state}_cpu"], "% of a core", most)
        yield Row(f"Simulated electronics, {state}", found[f"{state}_simulated"], "% of a core")
    yield Row("Spoken by espeak-ng meanwhile", found["spoken"], "times", least=1)
    yield Row("Memory, peak", found["memory"], "MB", 52)


def marathon(scale: float) -> Iterator[Row]:
    games = ceil(100 * scale)
    found = asyncio.run(_run("marathon", games))
    yield Row(f"Memory after {games // 10 + 1} games", found["early"], "MB", 70)
    yield Row(f"Memory after {games} games", found["late"], "MB", min(70, found["early"] + 2))


def scripted(scale: float) -> Iterator[Row]:
    for wiring, most in (("ideal", 3), ("gpio", 30), ("pico", None)):
        times = []
        for seed in range(ceil(5 * scale)):
            began = time.perf_counter()
            full_store.played(seed, wiring).close()
            times.append(time.perf_counter() - began)
        yield Row(f"A four-player game on {wiring}, slowest", max(times), "s", most)
    began = time.perf_counter()
    with Table("ideal") as table:
        table.position(red="T1", blue="T9")
        table.play_until(lambda _: sum(event.kind == "turn" for event in table.events) > 10)
    yield Row("A test of ten turns on ideal", time.perf_counter() - began, "s", 1)


def store(scale: float) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        stored = 0
        for games in (ceil(1000 * scale), ceil(10_000 * scale)):
            full_store.fill(Path(folder), games - stored)
            stored, command = games, [sys.executable, "-m", full_store.__name__, folder]
            runs = [json.loads(subprocess.check_output(command)) for _ in range(7)]
            seconds, memory = (median(run[key] for run in runs) for key in ("seconds", "memory"))
            yield Row(f"Opening and resuming, {games:,} games", 1000 * seconds, "ms")
            yield Row(f"Memory, {games:,} games", memory, "MB")
        size = sum(path.stat().st_size for path in Path(folder).iterdir())
        yield Row("Disk for each game", size / stored / 1000, "kB")


def restore(scale: float) -> Iterator[Row]:
    for games in (ceil(1000 * scale), ceil(10_000 * scale)):
        with tempfile.TemporaryDirectory() as name:
            full_store.fill(folder := Path(name), games)
            made = backup.make(Reader.of(folder / FILE_NAME), backup.InMemory(), {})
            (file := folder / "backup.zip").write_bytes(made.zip)
            found = asyncio.run(_run("session", "gpio", scale, file))
        yield Row(f"Restoring {games:,} games", found["seconds"], "s")
        yield Row("Memory, peak", found["memory"], "MB")
        yield Row("Press to face meanwhile, worst", found["pop"], "ms", 1000)


PARTS: dict[str, Callable[[float], Iterator[Row]]] = {
    "gpio": partial(board, "gpio"),
    "pico": partial(board, "pico"),
    "engine": engine_race.measure,
    "scripts": scripted,
    "marathon": marathon,
    "store": store,
    "restore": restore,
    "wear": wear,
}

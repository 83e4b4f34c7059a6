"""Running a part of a benchmark in a process of its own, with phones watching from this one."""

import asyncio
import json
import socket
import sys
import time
from contextlib import suppress

import aiohttp

from ..errors import Problem

CLIENTS = 5
_PATIENCE_S = 60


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


async def _run(module: str, arguments: tuple[object, ...]) -> dict[str, float]:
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


def run(module: str, *arguments: object) -> dict[str, float]:
    """The module gets a port and these arguments, waits for a line, and prints JSON."""
    return asyncio.run(_run(module, arguments))

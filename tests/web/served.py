"""Boards to test against, served on loopback, and a small client for them."""

import asyncio
import http.client
import json
import sys
import threading
from contextlib import closing
from copy import copy
from dataclasses import dataclass, replace
from urllib.request import ProxyHandler, Request, build_opener

import aiohttp
import pytest

from tests.tables import CLASSIC, secrets
from trouble_pi.common import workers
from trouble_pi.common.bits import each
from trouble_pi.diagnosis.watch import Watch
from trouble_pi.service import clock
from trouble_pi.sim.bench import routes
from trouble_pi.sim.bench.realtime import Bench
from trouble_pi.sim.maker import FaultyBoard
from trouble_pi.sim.simulator import Simulator
from trouble_pi.testing import Table
from trouble_pi.web import addresses, server
from trouble_pi.web.source import ControllerSource, Launch


def icy(pixels, hole):
    red, green, blue = pixels[3 * hole : 3 * hole + 3]
    return red > 0 and red < 0.7 * blue < green < blue


def homes_lit(board, pixels):
    """The seats, from 1, whose HOME or FINISH someone at the table would see lit ice blue."""
    own = (board.home_holes[seat] | board.finish_holes[seat] for seat in board.seats)
    return [n for n, holes in enumerate(own, 1) if any(icy(pixels, one) for one in each(holes))]


@dataclass
class Answer:
    status: int
    text: str
    headers: dict

    @property
    def json(self):
        return json.loads(self.text)


class Served:
    token = sim = None
    caller = "127.0.0.1"

    def _start(self, port, *jobs):
        self.listener = addresses.listen("127.0.0.1", port)
        self.port = self.listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.stopping = threading.Event()
        self._threads = [threading.Thread(target=job, daemon=True) for job in jobs]
        for thread in self._threads:
            thread.start()

    def stop(self):
        self.stopping.set()
        for thread in self._threads:
            thread.join()
        self.listener.close()
        if self.sim:
            self.sim.close()

    def called_from(self, number):
        """The same board, as another device has it."""
        if sys.platform != "linux":
            pytest.skip("only Linux has many loopback addresses")
        other = copy(self)
        other.caller, other.token = f"127.0.0.{number}", None
        return other

    def ask(self, method, path, body=None, **headers):
        if self.token:
            headers = {"Authorization": f"Bearer {self.token}"} | headers
        data = body if isinstance(body, bytes | None) else json.dumps(body)
        link = http.client.HTTPConnection("127.0.0.1", self.port, 20, (self.caller, 0))
        with closing(link):
            link.request(method, path, data, headers)
            answer = link.getresponse()
            return Answer(answer.status, answer.read().decode(), dict(answer.headers))

    def get(self, path, **headers):
        return self.ask("GET", path, **headers)

    def post(self, path, body=None, **headers):
        return self.ask("POST", path, body, **headers)

    def backup(self):
        asked = Request(f"{self.url}/api/upkeep/backup")
        asked.add_header("Authorization", f"Bearer {self.token}")
        with build_opener(ProxyHandler({})).open(asked) as answer:
            assert answer.headers.get_filename().endswith(".zip")
            return answer.read()

    @property
    def code(self):
        return self.sim.controller._lights._code[1]

    def pair(self, name=""):
        """It is told the code, which is quicker than watching for it."""
        assert self.post("/api/pairing-code").status == 200
        self.token = self.post("/api/pairings", {"code": self.code, "name": name}).json["token"]
        return self


class ServedBoard(Served):
    """The companion as `run` serves it, on a board whose clock moves only with `do`."""

    def __init__(self, data_dir=None, config=None, port=0):
        self.table = Table("gpio", config or CLASSIC, data_dir, seed=0, worker=workers.thread)
        self.table.set("teach", False)
        self.sim = self.table.sim
        self._lock = threading.Lock()
        source, launch = ControllerSource(self.sim.controller), Launch(data_dir)
        self._start(
            port, lambda: server.serve(source, self.listener, self.stopping, launch), self._obey
        )

    def _obey(self):
        while not self.stopping.wait(0.002):
            with self._lock:
                self.sim.step()

    def hung(self):
        return self._lock

    def do(self, lines):
        """Each line waits for the disk, which on the virtual clock takes no time."""
        for line in lines.split(";"):
            for part in (
                ["press", "wait 80", "release", "wait 720"] if line.strip() == "pop" else [line]
            ):
                with self._lock:
                    self.table(part)
                    while not (journal := self.sim.journal).saved:
                        journal.ask(lambda _: None).result()
                        journal.flush(self.sim.now)

    def read_code(self, ask=True, meanwhile=None):
        """Watch the HOMEs from one time that they all light to the next."""
        assert not ask or self.post("/api/pairing-code").status == 200
        board, seen = self.sim.board, [[]]
        for _ in range(200):
            self.do(next(meanwhile) if meanwhile else "wait 300")
            if (lit := homes_lit(board, self.sim.electronics.pixels)) != seen[-1]:
                seen.append(lit)
            openings = [n for n, one in enumerate(seen) if len(one) > 1]
            if len(openings) == 2:
                return "".join(str(one[0]) for one in seen[openings[0] + 1 : -1] if one)
        raise AssertionError("no code is showing")


class ServedSimulator(Served):
    """`trouble-pi sim`, on a clock that may run faster than the wall's."""

    stops_mid_air = False
    """Whether the clock stands still while the simulator's own hands hold a peg."""

    def __init__(self, data_dir=None, wiring="gpio", speed=1, port=0, config=None, seed=0):
        self.sim = Simulator(
            config, wiring, data_dir, new_secret=secrets(port + seed), worker=workers.thread
        )
        self._speed, self._wall, self._ms = speed, clock(), 0
        self.bench = Bench(self.sim, self._now)
        launch = Launch(data_dir, simulated=True)
        self._start(port, lambda: routes.serve(self.bench, self.listener, self.stopping, launch))

    def _now(self):
        # Sped up while the dome is down, a busy machine's click would count as a hold.
        last, self._wall = self._wall, clock()
        if self.stops_mid_air and self.bench.scene.extra["carried"]:
            return self._ms
        self._ms += (self._wall - last) * (1 if self.sim.tabletop.pressed else self._speed)
        return self._ms

    def do(self, lines):
        answer = self.post("/api/bench", {"do": lines.split(";")})
        assert answer.status == 200, answer.text
        return answer.json

    def set_up_games(self, count):
        self.do(";".join(f"position red=T{n} blue=" for n in range(1, count + 1)))

    @property
    def state(self):
        return self.get("/api/state").json


class ServedStandby(Served):
    def __init__(self, reason, port=0, language="auto"):
        def app():
            return server.standby_app(reason, (), language, in_a_file=True)

        self._start(port, lambda: server.serve_app(app, self.listener, self.stopping))


class ServedWatch(Served):
    def __init__(self, config):
        config = replace(config, hardware=replace(config.hardware, half_built=True))
        self.faulty = FaultyBoard(config, "gpio", (), print)
        self.sim = self.faulty.rig.power_on()
        self._watch = Watch(self.sim, config)
        self.show(self.faulty.electronics.tabletop.pegs)

        def app():
            return server.watch_app(config, lambda: self._watch.sight.as_json())

        self._start(0, lambda: server.serve_app(app, self.listener, self.stopping))

    def show(self, pegs):
        self.faulty.electronics.tabletop.arrange(pegs)
        for _ in range(10):
            self.faulty.sleep(5)
            self._watch.step(self.faulty.now(), lambda line: None)


def over_websockets(served, job):
    async def run():
        async with aiohttp.ClientSession() as client, asyncio.timeout(20):
            return await job(lambda **more: client.ws_connect(f"{served.url}/api/live", **more))

    return asyncio.run(run())

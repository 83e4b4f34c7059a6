"""The real driver and firmware on the virtual clock, with no controller."""

from tests.tables import configured
from trouble_pi.sim.rigs import PicoRig
from trouble_pi.sim.tabletop import Electronics


class Link:
    def __init__(self, order="GRB", current_ma=1500, first_tick=0, more=""):
        config = configured(f"pixels.order = '{order}'; light.current_ma = {current_ma}; {more}")
        self.electronics = Electronics(config)
        self.tabletop, self.chain = self.electronics.tabletop, self.electronics.chain
        self.rig = PicoRig(self.electronics, config)
        self.pico, self.usb = self.rig.pico, self.rig.pico.usb
        self.pico.first_tick = first_tick
        self.driver = self.rig.power_on().sensors
        self.seen = []
        """Each reading, and a None wherever the driver began to report trouble."""

    @property
    def now(self):
        return self.tabletop.now

    @property
    def truth(self):
        return self.electronics.closed, self.tabletop.pressed

    def wait(self, ms, host=True, board=True, dimmed=False):
        for _ in range(ms):
            self.tabletop.now += 1
            if board:
                self.pico.run()
            if host:
                self.seen += self.driver.read(self.now, dimmed)
                if self.driver.problem and self.seen[-1:] != [None]:
                    self.seen.append(None)
        return self

    def connect(self):
        self.wait(100)
        assert [reading[1:] for reading in self.seen] == [self.truth]
        self.seen.clear()
        return self

    def show(self, chain, tone=0):
        self.driver.devices.output(self.now, chain, tone)
        return self

    def tap(self, ms, **options):
        self.tabletop.press(True)
        self.wait(ms, **options)
        self.tabletop.press(False)
        return self.wait(ms, **options)

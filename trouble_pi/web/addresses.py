"""Where the pages are served, and which names count as this computer's own."""

import io
import logging
import re
import socket
import sys
import threading
from collections.abc import Collection
from contextlib import suppress

from ..common.errors import Problem

logger = logging.getLogger("trouble_pi")
_LOOK_S = 5
_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
# Nobody outside can register a name under these, so none can be pointed at the board from afar.
_HOME_DOMAINS = ("local", "lan", "home", "home.arpa", "internal", "localdomain", "fritz.box")
_SIOCGIFADDR = 0x8915


def listen(address: str, port: int) -> socket.socket:
    try:
        return socket.create_server((address, port))
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (")[0]
        raise Problem(f"cannot listen on port {port}: {reason}.") from None


def _own_name() -> str:
    return socket.gethostname().partition(".")[0].lower()


def is_own(host: str, reached_at: str, names: Collection[str] = ()) -> bool:
    """Whether a Host header names this computer. `reached_at` is the address that was dialled."""
    name = re.sub(r"\.?(:[0-9]{1,5})?\Z", "", host.lower(), count=1)
    if name in (*_LOOPBACK, reached_at, socket.gethostname().lower(), *names):
        return True
    first, _, domain = name.partition(".")
    # mDNS adds a number when two boards on a network have one name.
    ours = re.fullmatch(re.escape(_own_name()) + r"(-[0-9]+)?", first)
    return bool(ours) and domain in ("", *_HOME_DOMAINS)


def _network_addresses() -> list[str]:
    """Asked of the interfaces, since a look-up by name could wait on a network."""
    found = []
    if sys.platform == "linux":
        import fcntl

        with socket.socket(type=socket.SOCK_DGRAM) as probe:
            for _, interface in socket.if_nameindex():
                with suppress(OSError):
                    reply = fcntl.ioctl(probe, _SIOCGIFADDR, interface.encode().ljust(256, b"\0"))
                    found.append(socket.inet_ntoa(reply[20:24]))
    return [address for address in found if not address.startswith("127.")]


def announce(port: int, stopping: threading.Event) -> None:
    """Log the invitation, and again whenever the address changes: Wi-Fi comes late, and goes."""
    known = None
    while True:
        if (found := _network_addresses()[:1]) != known:
            known = found
            logger.info("%s", invitation(port))
        if stopping.wait(_LOOK_S):
            return


def invitation(port: int) -> str:
    """The companion's addresses, with a QR code for the one that most phones can open."""
    import segno

    numbered = _network_addresses()[:1]
    if not numbered and sys.platform == "linux":
        return "The companion has no address until there is a network."
    urls = [f"http://{host}:{port}/" for host in (*numbered, _own_name() + ".local")]
    code = io.StringIO()
    segno.make_qr(urls[0]).terminal(code, border=2, compact=True)
    return f"The companion is at {' and '.join(urls)}\n{code.getvalue().rstrip(chr(10))}"

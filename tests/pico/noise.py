"""Things that go wrong on a wire."""

from binascii import b2a_base64, crc32

_VERBS = [b"hello", b"frame", b"ping", b"again", b"bye", b"pico", b"change", b"state", b"ack", b""]
_FIELDS = [b"0", b"1", b"3", b"4", b"-1", b"7", b"65535", b"65536", b"9" * 40, b"", b"0x10", b"1_0"]
_FIELDS += [b"\xff\xfe", "²".encode(), b"1e3", b"A", b"====", b"\0", b"f" * 17]


def sealed(body):
    return b"%s %08x\n" % (body, crc32(body))


def odd_lines(random, count):
    """Sound checksums over words that make little sense. None has a Ctrl-C."""
    for _ in range(count):
        fields = random.choices(_FIELDS, k=random.randrange(7))
        verb = random.choice(_VERBS)
        if verb == b"hello" and random.random() < 0.7:
            fields = [b"2", *random.choices(_FIELDS[:7], k=4)]
        if verb == b"frame" and random.random() < 0.7:
            levels = random.randbytes(random.choice([0, 290, 291, 291, 292]))
            fields = [*random.choices(_FIELDS[:8], k=2), b2a_base64(levels, newline=False)]
        yield sealed(b" ".join([verb, *fields]))


def garbling(random, chance):
    """Each write may be lost, cut short, doubled, flipped, or have bytes added or taken out."""

    def garble(data):
        if random.random() >= chance:
            return data
        at = random.randrange(len(data) or 1)
        flipped = bytes(byte ^ 1 << random.randrange(8) for byte in data[at : at + 1])
        return random.choice(
            [
                b"",
                data[:at],
                data[at:],
                data * 2,
                data[:at] + flipped + data[at + 1 :],
                data[:at] + data[at + 1 :],
                data[:at] + random.randbytes(random.randrange(1, 40)) + data[at:],
            ]
        )

    return garble

import io

import pytest

from trouble_pi.common import text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_piped_text_reads_the_same_wherever_its_first_part_ends(encoding):
    typed = ["# “café”", "# 5 € 🎲", "pop", "# é"]
    mark = "" if encoding == "utf-8" else "\ufeff"
    data = (mark + "\r\n".join(typed)).encode(encoding)
    for first_part in range(data.index(b"\n") + 2, len(data)):
        stream = io.BufferedReader(io.BytesIO(data), first_part)
        assert list(text.lines(stream, 80)) == typed

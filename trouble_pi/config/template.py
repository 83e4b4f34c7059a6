"""A configuration file with every key at its default, commented out."""

import json
import textwrap

from ..keys import Key, Keys, Values

_HEAD = """\
# trouble-pi's configuration. Every key is optional and shown at its default:
# to change one, remove the # before it. Check the file with `trouble-pi config --check FILE`."""
_ORDER = ("rules", "seats", "board", "sensors", "die", "pins", "pixels")
_BY_HOLE = ("wiring.reeds", "wiring.pixels")


def _note(key: Key, more: str = "") -> list[str]:
    note = key.about + ("" if key.kind is bool else f" Use {key.allowed}.") + more
    return textwrap.wrap(note, 100, initial_indent="## ", subsequent_indent="## ")


def template(keys: Keys, chosen: Values | None = None) -> str:
    """What is `chosen` is set if it is not the default, since other keys may depend on it."""
    sections: dict[str, Keys] = {section: {} for section in _ORDER}
    for name, key in keys.items():
        section, _, word = name.rpartition(".")
        sections.setdefault(section, {})[word] = key
    lines = [_HEAD]
    for section, its_keys in sections.items():
        lines += ["", f"[{section}]"]
        if section in _BY_HOLE:
            lines += _note(next(iter(its_keys.values())), " `trouble-pi calibrate` writes these.")
            lines += [f"# {hole.upper()} = {key.default}" for hole, key in its_keys.items()]
            continue
        for word, key in its_keys.items():
            value = (chosen or {}).get(f"{section}.{word}", key.default)
            setting = f"{word} = {json.dumps(value, ensure_ascii=False)}"
            lines += [*_note(key), f"# {setting}" if value == key.default else setting]
    return "\n".join(lines) + "\n"

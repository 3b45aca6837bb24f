"""Whether the output that a page shows is like the real output, numbers aside."""
import re

NUMBER = r"0x[0-9a-f]+|(?<![\w.-])[-+]?\d+(?:[,.]\d+)*(?:e[-+]?\d+)?"
# A unit's prefix follows the size of its number.
SCALED_UNIT = r"(?<=# )(?:[num]?s|[KMG]?/s|[kKMG]?Hz)(?!\w)"
GAP = "..."


def _shapes(text):
    for line in text.splitlines():
        shape = " ".join(re.sub(NUMBER, "#", line).split())
        if shape:
            yield re.sub(SCALED_UNIT, lambda unit: unit[0].lstrip("numkKMG"), shape)


def looks_like(shown, real):
    """A shown line of "..." stands for any lines, and one that ends in " ..." for any rest."""
    pattern = ""
    for shape in _shapes(shown):
        if shape == GAP:
            pattern += r"(?:.*\n)*"
        elif shape.endswith(" " + GAP):
            pattern += re.escape(shape.removesuffix(" " + GAP)) + r"(?: .*)?\n"
        else:
            pattern += re.escape(shape) + r"\n"
    return bool(re.fullmatch(pattern, "".join(shape + "\n" for shape in _shapes(real))))


def is_part_of(shown, real):
    """For JSON: each field that is shown is there, with the same text or type of number."""
    if isinstance(shown, dict):
        return isinstance(real, dict) and all(name in real and is_part_of(value, real[name])
                                              for name, value in shown.items())
    if isinstance(shown, list):
        return isinstance(real, list) and all(any(is_part_of(item, other) for other in real)
                                              for item in shown)
    if isinstance(shown, str):
        return isinstance(real, str) and looks_like(shown, real)
    return type(real) is type(shown) or (type(shown), type(real)) == (float, int)


def split_session(text):
    """A console block's commands, and the output that it shows."""
    command = re.compile(r"^\$ ((?:.*\\\n)*.*\n)", re.M)
    return "".join(command.findall(text)), command.sub("", text)

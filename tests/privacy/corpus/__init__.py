"""Invented lines for measuring the scrubber, filled in from a seed so that no secret is stored.

A line of the text files is `kind | template`. In a template `‹name:length›` is a random
value, `⟦…⟧` is what must go, and `⏎` is a line break.
"""

import base64
import json
import random
import re
import string
import zlib
from pathlib import Path
from typing import NamedTuple

USER, HOST, GIT_NAME = "mokafor", "quillbox", "Maren Okafor"
SENSITIVE = ("sensitive", "sensitive-messy", "sensitive-later")
HARMLESS = ("harmless", "harmless-messy", "harmless-later")
PIECE = 6  # a secret has leaked if this many of its characters in a row are left

BASE62 = string.ascii_letters + string.digits
ALPHABETS = {
    "alpha": string.ascii_letters,
    "b32": string.ascii_uppercase + "234567",
    "b62": BASE62,
    "b64": BASE62 + "+/",
    "hex": "0123456789abcdef",
    "low": string.ascii_lowercase + string.digits,
    "num": string.digits,
    "up": string.ascii_uppercase + string.digits,
    "url": BASE62 + "-_",
}
WORDS = re.findall(
    r"\w+",
    "falcon tulip monkey winter dragon pepper marble sunshine biscuit walnut harbor velvet "
    "maple thunder copper juniper otter summer liverpool mango",
)


class Line(NamedTuple):
    kind: str
    text: str
    parts: list[str]
    held_out: bool

    def leaks(self, scrubbed):
        around = self.text
        for part in self.parts:
            around = around.replace(part, "\0")
        left = re.sub(r"\[REDACTED:[\w-]+\]", "\0", scrubbed)
        pieces = (
            part[start : start + PIECE]
            for part in self.parts
            for start in range(max(1, len(part) - PIECE + 1))
        )
        return any(left.count(piece) > around.count(piece) for piece in pieces)


def lines(name, seed):
    """One line of each kind in `NAME.txt`."""
    for row in (Path(__file__).parent / f"{name}.txt").read_text("utf-8").splitlines():
        kind, template = row.split(" | ", 1)
        marked = fill(template, f"{seed} {kind}")
        held_out = zlib.crc32(kind.encode()) % 2 == 1
        yield Line(kind, re.sub("[⟦⟧]", "", marked), re.findall("⟦(.*?)⟧", marked), held_out)


def fill(template, seed=0):
    chance = random.Random(seed)
    filled = re.sub(r"‹(\w+):?(.*?)›", lambda slot: _value(chance, *slot.groups()), template)
    return filled.replace("⏎", "\n")


def _value(chance, name, argument=""):
    def some(template):
        return fill(template, chance.random())

    match name:
        case "word":
            return chance.choice(WORDS)
        case "Word":
            return chance.choice(WORDS).title()
        case "pw":
            styles = ["‹Word›‹num:4›!", "‹word›‹num:2›", "‹Word›_‹word›‹num:1›", "‹b62:5›#‹b62:5›"]
            styles += ["‹Word›$‹num:3›", "‹word›-‹word›-‹num:2›", "‹Word›*‹Word›"]
            return some(chance.choice(styles))
        case "uuid":
            return some("‹hex:8›-‹hex:4›-4‹hex:3›-a‹hex:3›-‹hex:12›")
        case "octet":
            return str(chance.randrange(1, 255))
        case "basic":
            return base64.b64encode(some("‹word›:‹pw›").encode()).decode()
        case "jwt":
            fields = ({"alg": "HS256"}, {"sub": some("‹num:8›")})
            parts = [base64.urlsafe_b64encode(json.dumps(f).encode()).decode() for f in fields]
            return ".".join([*parts, some("‹url:43›")]).replace("=", "")
        case "begin":
            return f"-----BEGIN {argument}-----"
        case "card":
            digits = some("4‹num:14›")
            total = sum(sum(divmod(int(d) * (2 - i % 2), 10)) for i, d in enumerate(digits))
            return " ".join(re.findall("....", digits + str(-total % 10)))
    return "".join(chance.choices(ALPHABETS[name], k=int(argument)))

"""The labelled messages, with their random parts drawn from a seed."""

import random
import re
import string
import uuid
from pathlib import Path
from typing import NamedTuple

from teddy.language import secrets

_ALPHANUMERIC = string.ascii_letters + string.digits
_ALPHABETS = {
    "a": _ALPHANUMERIC,
    "h": "0123456789abcdef",
    "U": string.ascii_uppercase + string.digits,
    "d": string.digits,
    "b": _ALPHANUMERIC + "+/",
    "u": _ALPHANUMERIC + "-_",
}
_DRAWN = re.compile(r"\{(?:([ahUdbu]):(\d+)|(uuid|card4?))\}")
_MARKED = re.compile("⟦(.*?)⟧", re.DOTALL)


class Case(NamedTuple):
    text: str
    secrets: list[str]

    @property
    def is_right(self) -> bool:
        """No word or run of a secret is left, and a look-alike is unchanged."""
        masked = secrets.mask(self.text)
        if not self.secrets:
            return masked == self.text and not secrets.is_off_the_record(self.text)
        around = self.text
        for secret in self.secrets:
            around = around.replace(secret, " ")
        pieces = (piece for each in self.secrets for piece in re.findall(r"\w{2,}", each))
        left = masked.replace(secrets.MASK, " ")
        return masked != self.text and all(left.count(p) <= around.count(p) for p in pieces)


def load(part: str, kind: str, seed: int = 0) -> list[Case]:
    chance, cases = random.Random(seed), []
    for line in (Path(__file__).parent / part / f"{kind}.txt").read_text().splitlines():
        drawn = _DRAWN.sub(lambda found: _draw(found, chance), line.replace("\\n", "\n"))
        cases.append(Case(_MARKED.sub(r"\1", drawn), _MARKED.findall(drawn)))
    return cases


def _draw(found: re.Match[str], chance: random.Random) -> str:
    if found[1]:
        return "".join(chance.choices(_ALPHABETS[found[1]], k=int(found[2])))
    if found[3] == "uuid":
        return str(uuid.UUID(int=chance.getrandbits(128), version=4))
    digits = [4, *chance.choices(range(10), k=14)]
    total = sum(sum(divmod(digit * (2 - place % 2), 10)) for place, digit in enumerate(digits))
    card = "".join(map(str, [*digits, -total % 10]))
    return " ".join(re.findall("....", card)) if found[3] == "card4" else card

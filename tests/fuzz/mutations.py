"""Ways to damage a text, a JSON value or some bytes."""

import re

_NUMBERS = [
    "0",
    "00",
    "13",
    "29",
    "31",
    "32",
    "60",
    "99",
    "999",
    "1900",
    "9999",
    "9" * 30,
    "٣",
    "²",
]
_SIGNS = [*" .,:;-/'\"\n\t([{=@İßﬁ\u0301\u200b\u202e😀", "  ", "..", "--"]
_ODD_VALUES = [None, True, 0, -1, 10**30, 1e308, 0.5, "", " ", "\x00", "\ud800", "x" * 300, [], {}]


def text(chance, samples, longest):
    """Pieces of the samples, with other numbers and signs. Some repeat up to the longest."""
    words = re.findall(r"\d+|\w+|\W", chance.choice(samples))
    for _ in range(chance.randint(1, 4)):
        at, others = chance.randrange(len(words) + 1), chance.choice(samples).split()
        match chance.randrange(5):
            case 0:
                words[at : at + 1] = [chance.choice(_SIGNS)]
            case 1:
                words[at:at] = [" ".join(others[chance.randrange(len(others)) :][:4]), " "]
            case 2:
                del words[at : at + chance.randint(1, 3)]
            case _:
                words = [chance.choice([w, *_NUMBERS]) if w.isdigit() else w for w in words]
    if chance.random() < 0.03 and words:
        at = chance.randrange(len(words))
        piece = "".join(words[at : at + chance.randint(1, 4)])
        words.insert(at, piece * (longest // len(piece)))
    return "".join(words)[:longest]


def value(chance, whole):
    """With one part replaced, dropped, doubled or wrapped."""
    if isinstance(whole, dict | list) and whole and chance.random() < 0.85:
        key = chance.choice(list(whole) if isinstance(whole, dict) else range(len(whole)))
        changed = whole.copy()
        if chance.random() < 0.1:
            del changed[key]
        else:
            changed[key] = value(chance, whole[key])
        return changed
    return chance.choice([*_ODD_VALUES, [whole], [whole, whole], {"text": whole}, str(whole)])


def data(chance, whole):
    """Cut off, or with a few bytes changed."""
    start = chance.randrange(len(whole))
    end = start + chance.choice([0, 1, 1, 8, len(whole)])
    return whole[:start] + chance.randbytes(chance.randint(0, 2)) + whole[end:]

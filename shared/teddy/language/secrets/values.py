"""Whether one token looks like a key or a password, as opposed to a word, a name or some code."""

import re
from functools import cache
from itertools import pairwise
from pathlib import Path

from teddy.language.text import fold

MASK = "[secret]"

_STAND_IN = re.compile(
    r"""^[$%][A-Z_]+%?$ | ^\$[a-z_]+$ | [<>{}\[\]] | ^%s$ | x{4} | X{4} | \*{3} | \.{3} | …
      | (?i: your | example | placeholder | redacted | change[_-]?me | replace[_-] | insert[_-]
           | [_-](?:here|hier|aqui|ici)$ | ^(?:dein|tu|votre)[_-] )""",
    re.VERBOSE,
)
_CODE = re.compile(
    r"""[()\\;|`] | :: | -> | => | == | ^\w+=[\w-]{1,3}$ | ^\$\w+[./]           # an expression
      | ^(?:\$|os|self|this|process|settings|config|env|req|request|var|secrets|args|user)\.
      | ^[a-z_]\w*(?:\.[A-Za-z_]\w*)*\.(?:[A-Z]\w*[a-z]\d*[A-Z]\w*|[A-Z_]+|[a-z]+_\w+|password)$
      | (?i:^(?:ctrl|alt|cmd|shift)\+)
      | :// | @$ | ^[a-z]{3,}@[a-z-]+\d*$ | ^[^@]+@[\w-]+(?:\.[\w-]+)+$         # an address
      | ^[./~@\#-] | ^[\w-]+(?:/[\w.%?=&-]*)+$                                   # a path or a flag
      | \.(?:[jt]sx?|py|rb|go|txt|md|pdf|docx?|xlsx?|csv|json|ya?ml|conf|cfg|ini|log|zip|png|jpe?g
           |html?|php|sh|exe|pem|pub|key|crt|env|kdbx|db|sql|com|org|net|io|dev|local)$""",
    re.VERBOSE,
)
_TERM = re.compile(
    r"""(?:^|[_.-])(?: (?:sha|md|aes|rsa|hs|rs|es|utf|base|pbkdf|argon|pkcs|ecdsa|ed|nistp|bip|wpa
          |tls|ssl|http|oauth|fido|ipv|u?int|float|x|arm|amd|python|psycopg|sqlite|mysql|postgres
          |node|java|php|windows|win|ios|macos|android|ubuntu|debian|iphone|ipad|pixel|office|covid
          |auth|log|boto|web|mp|ec|route|chacha|fail|top|step|part|line|page|gpt|secp|latin|httpx)
          v?[._:-]?\d[\d.]* (?:id|i|d|mb4|n|s|j|ban|k1|r1|con)?
        | k8s | i18n | v\d[\d.]* | 1password )(?:$|[_.:-])
      | ^\d+(?:[.,]\d+)?-?(?:st|nd|rd|th|[kmgt]i?b|[gm]hz|[gm]bps|[cmk]m|kg|[ap]m|ms|fa|x|ish|er|eme
          |mins?|secs?|hrs?|(?:bit|byte|char|character|digit|word|day|hour|minute|second|month|year
          |week|step|factor|pin|key|letter|page|inch|way|time|round|stellig)\w*(?:-\w+)*)$""",
    re.VERBOSE | re.IGNORECASE,
)
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_GROUPS = re.compile(r"[A-Za-z0-9]{2,6}(?:-[A-Za-z0-9]{4,6}){3,}")
_WORD = re.compile(r"[A-Z][a-z]{2,}|\b[a-z]{4,}|(?<=[._])[A-Z]{4,}")
_MIXED = re.compile(r"(?=(?:.*[a-z]){3})(?=.*[A-Z])[\w-]+")
_HEX = re.compile(r"[0-9a-f]+")
_RUN = re.compile(r"[A-Za-z0-9]+")
_HUMAN_WORD = re.compile(r"[a-z]{3}|[a-z]\d[a-z]|[a-z]{2}\d+[A-Za-z]")
_COMMIT = re.compile(r"[0-9a-f]{7,40}")
_SIGN = re.compile(r"[!@#$%^&*+?~]")
_WORD_CHAIN = re.compile(r"[A-Za-z]{3,}(?:([-.])[A-Za-z]{2,})(?:\1[A-Za-z]{2,}){2,}")


def is_stand_in(token: str) -> bool:
    """Such as `YOUR_API_KEY`, `<token>` or `$PASSWORD`. A long key may hold `xxxx` by chance."""
    return bool(_STAND_IN.search(token)) and not (len(token) > 60 and is_random(token))


def is_code(token: str) -> bool:
    """An expression, a path, an address, or a term such as `sha256`."""
    return bool(_CODE.search(token) or _TERM.search(token))


def may_be_value(token: str) -> bool:
    return not (is_stand_in(token) or is_code(token) or token.startswith("!"))


def is_uncommon(word: str) -> bool:
    """Whether it is none of the commonest words, nor a plural of one."""
    folded, common = fold(word), _common_words()
    return folded not in common and folded.removesuffix("s") not in common


def is_distinctive(secret: str) -> bool:
    """Whether the same characters elsewhere are likely to be the secret again."""
    return len(secret) >= 4 and (not secret.isalpha() or is_uncommon(secret))


@cache
def _common_words() -> frozenset[str]:
    credited = Path(__file__).with_name("common_words.txt").read_text("utf-8")
    listed = credited.partition("\n")[2]
    return frozenset(listed.split())


def is_random(token: str) -> bool:
    """Whether a machine drew it: letters, capitals and digits take turns more than in any name."""
    if _UUID.search(token) or (_GROUPS.fullmatch(token) and not token.islower()):
        return True
    letters = "".join(_RUN.findall(token))
    if len(letters) < 16:
        return False
    kinds = [char.isdigit() or char.isupper() * 2 for char in letters]
    # A capital before small letters is how any word may start.
    turns = sum(a != b and (a, b) != (2, 0) for a, b in pairwise(kinds))
    longest = max(_RUN.findall(token), key=len)
    is_hex = len(longest) >= 24 and _HEX.fullmatch(longest) and not longest.isdigit()
    is_mixed = turns >= (0.1 if len(longest) >= 24 else 0.17) * len(letters) and _is_unspoken(token)
    return bool(is_hex) or (is_mixed and len(longest) >= (8 if token.isupper() else 10))


def _is_unspoken(token: str) -> bool:
    """A name in code is mostly made of words, however its capitals fall."""
    return sum(map(len, _WORD.findall(token))) < 0.6 * len(token) or token.isupper()


def is_password_like(token: str) -> bool:
    """Whether a person chose it: a word with digits or signs in it."""
    if (
        not 6 <= len(token) <= 64
        or is_stand_in(token)
        or is_code(token)
        or _COMMIT.fullmatch(token)
    ):
        return False
    has_digit, has_sign = any(map(str.isdigit, token)), _SIGN.search(token.rstrip("!?"))
    if has_sign and any(map(str.islower, token)):
        return has_digit or token != token.lower()
    is_mixed = len(token) >= 8 and _MIXED.fullmatch(token)
    return has_digit and bool(is_mixed or _HUMAN_WORD.search(token))


def is_word_chain(token: str) -> bool:
    """Such as `plum-otter-canal-brick`."""
    return bool(_WORD_CHAIN.fullmatch(token)) and not is_code(token)

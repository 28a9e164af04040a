"""Secrets that their own shape gives away, or their place in an address or a command."""

import re
from collections.abc import Iterator

from ahocorasick_rs import AhoCorasick

from teddy.contracts.values import storable
from teddy.language.secrets import values
from teddy.language.text import Span

_LONG_TOKEN = re.compile(r"[A-Za-z0-9_+/.~:=-]{20,}")
_VENDORS = re.compile(
    r"""(?<![A-Za-z0-9])(?:
        (?: [sr]k[_.-] | gh[pousr]_ | github_pat_ | gl(?:pat|dt|rt|ptt)- | glsa_ | xox[a-z]- | xapp-
          | hf_ | npm_ | pypi- | gsk_ | xai- | pplx- | tvly- | r8_ | whsec_ | shp(?:at|ss|ca|pa)_
          | do[por]_v1_ | dckr_pat_ | hv[sbr]\. | ntn_ | secret_ | lin_api_ | tskey- | nfp_ | sbp_
          | sntry[su]_ | pat-(?:na|eu)1- | GOCSPX- | ya29\. | SG\. | AIza | ATATT | dapi | PMAK-
          | sq0(?:atp|csp)- | figd_ | fo1_ | dp\.[a-z]{2}\. | nvapi- | pcsk_ | lsv2_ | sl\.u?\.?
          | AGE-SECRET-KEY- | EAA[A-Z] | xkeysib- | key- | rubygems_ | xprv | NRAK- | re_
          | APP_USR- | nsec1
        ) [\w+/.=-]{16,}
      | (?:AKIA|ASIA)[A-Z0-9]{16}\b
      | eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}                      # a signed web token
      | (?<!\d)\d{8,11}:[\w-]{35}(?![\w-])                      # a Telegram bot's
      | [MN][A-Za-z\d]{23,27}\.[\w-]{6}\.[\w-]{27,}             # a Discord bot's
      | pat\w{14}\.[0-9a-f]{64}
      | [0-9a-f]{32}-us\d\d?\b
    )""",
    re.VERBOSE | re.ASCII,
)
# Each has a word that the text must hold, which spares most texts the pattern.
_PLACES = [
    (word, re.compile(pattern))
    for word, pattern in (
        (
            "PRIVATE KEY",
            r"(-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----(?:\s|\\n|[A-Z][\w-]+: .*\n)*+"
            r"(?:[A-Za-z0-9+/=]{16,}+(?:\s|\\n)*+)++(?:[\w+/=\s\\]{0,40}-----END [A-Z ]+-----)?)",
        ),
        ("://", r"://[^\s/@:]{0,80}:([^\s/]{1,200})@[\w\[$]"),
        ("secret=", r"[?&]secret=([A-Z2-7]{16,})"),
        ("SECRET", r"SECRET(?:_KEY)?=['\"]?([a-z]{10,})\b(?![(.])"),
        ("hooks", r"(https://hooks\.slack\.com/\w+/\w+/\w+/\w{16,})"),
        ("hooks", r"/webhooks/\d+/([\w-]{30,})"),
        ("sig", r"[?&](?:sig|signature)=([\w%+/=-]{20,})"),
        ("Basic ", r"Basic ([A-Za-z0-9+/]{12,}={0,2})(?<![a-z]{6})(?![\w=])"),
        ("mysql", r"mysql\w* [^\n]{0,120}?(?<= )-p['\"]?([^\s'\"]{4,})"),
        (" -p ", r"(?:sshpass|login|mongo\w*) [^\n]{0,80}?(?<= )-p ['\"]?([^\s'\"]{4,})"),
        (" -P ", r"(?<= )-[uU] \S+ -P ['\"]?([^\s'\"]{4,})"),
        ("smbclient", r"(?<= )-U ['\"]?\w+%([^\s'\"]{4,})"),
        ("redis-cli", r"redis-cli [^\n]{0,80}?(?<= )-a ['\"]?([^\s'\"]{4,})"),
        ("curl", r"(?<= )(?:-u|--user) ['\"]?[^\s:]{1,80}:([^\s'\"]{4,})"),
    )
]
_CARD_STARTS = set("23456")
_ANY_WORD = AhoCorasick([*_CARD_STARTS, *{word for word, _ in _PLACES}])
_EXAMPLES = re.compile(
    r"(?i)postgres|(?:my_?|db_?)?(?:pass(?:word|wd)?|pwd?|secret|token|key)|(?-i:[A-Z_]+)"
)

_CARD = re.compile(
    r"[2-6](?<![\w./+#-][2-6])\d{3}([ -]?)(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{4,5})"
    r"(?![\d-]|\.\d| \d{4})(?: \d\d/\d\d \d{3,4}\b)?",
    re.ASCII,
)
_OF_A_CARD = re.compile(
    r"(?i)\bcard\b|visa|mastercard|amex|debit|credit|cvv|cvc|karte|tarjeta|cart[eaã]|карт|卡|カード|카드"
)
_OF_ANOTHER_NUMBER = re.compile(
    r"(?i)(?:order|tracking|parcel|invoice|serial|imei|ref\w*|ticket|member\w*|loyalty|library|gift"
    r"|policy|orcid|meter|barcode|test|id|iban|[a-z]{2}\d\d)\b(?:(?!bill|charge|pay)[^.,\n]){0,20}$"
)
_OF_A_PAYMENT = re.compile(r"(?i)(?:^|, )card $|credit|debit|visa\b|mastercard|amex")
_TEST_CARD = re.compile(r"(\d\d)\1{7}|\d(\d)\2{10}.*")


def find(text: str) -> Iterator[Span]:
    has_a_long_word = max(map(len, text.split()), default=0) >= 20
    for token in _LONG_TOKEN.finditer(text) if has_a_long_word else ():
        for key in _VENDORS.finditer(text, *token.span()):
            value = key[0].rstrip(".")
            if not values.is_stand_in(value) and (values.is_random(value) or value.isupper()):
                yield key.start(), key.start() + len(value)
    held = set(_ANY_WORD.find_matches_as_strings(storable(text), overlapping=True))
    for word, pattern in _PLACES:
        for found in pattern.finditer(text) if word in held else ():
            value = found[1].rstrip()
            if word == "PRIVATE KEY" or not (
                values.is_stand_in(value) or _EXAMPLES.fullmatch(value)
            ):
                yield found.start(1), found.start(1) + len(value)
    if held & _CARD_STARTS:
        yield from (card.span() for card in _CARD.finditer(text) if _is_card(card))


def _is_card(found: re.Match[str]) -> bool:
    """One number in ten has a card's check digit, and a typed card may have lost it."""
    start, end = found.span()
    before, digits = (
        found.string[max(start - 60, 0) : start],
        re.sub(r"\D", "", re.sub(" ../.*", "", found[0])),
    )
    if _OF_ANOTHER_NUMBER.search(before) and not _OF_A_PAYMENT.search(before):
        return False
    if _TEST_CARD.fullmatch(digits):
        return False
    return _passes_luhn(digits) or bool(_OF_A_CARD.search(before + found.string[end : end + 40]))


def _passes_luhn(digits: str) -> bool:
    doubled = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return sum(sum(divmod(each, 10)) for each in doubled) % 10 == 0

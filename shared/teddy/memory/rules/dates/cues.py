"""The words around a date that tell its tense, and a happening from a habit. All read a gloss."""

import re
from bisect import bisect_left
from dataclasses import dataclass

from teddy.memory.rules.dates.periods import Tense


def _any(words: str) -> str:
    """A pattern for any of the words; `+` joins the words of a phrase."""
    return r"\b(?:" + "|".join(words.split()).replace("+", " ") + r")(?!\S)"


_OCCASIONS = _any("""
    appointments? operation op surgery biopsy scan mri ultrasound colonoscopy procedure check+-+up
    checkup exams? test finals midterms? viva defen[cs]e interviews? audition hearing trial wedding
    funeral christening baptism graduation ceremony party reunion concert recital gig show premiere
    performance marathon race triathlon tournament match competition conference presentation talk
    trip holiday vacation honeymoon cruise flights? visit move closing deadline launch opening
    retirement replacement inspection dentist review meeting dinner festival exhibition
""")
_HAPPENINGS = _any("""
    go fly flies leaves? starts? begins? ends? finish(?:es)? moves? arrives? comes? opens? closes?
    retires? graduates? expires? due off+to married
""")
_IRREGULAR_PAST = """
    was were had did went got came took saw met left lost won ran broke fell flew drove bought sold
    found gave made began became spent sat told said heard threw wrote ate drank swam sang spoke
    woke hurt tore quit paid sent brought caught felt slept been gone done taken broken
"""
_ARRANGED = _any("""
    booked scheduled planned planning arranged confirmed registered signed+up entered invited due
    postponed rescheduled pushed delayed cancelled tickets? supposed meant set+for accepted
""")
_TENSES = re.compile(
    rf"""(?P<FUTURE>{_ARRANGED}|{_any("will shall am is are be need must want hope starts")}
    |\b(?:have|has)\ got\b|\b(?:have|has)\ (?:an?|my|to|her|his)\b
    |\bgot\ (?:an?|my)\ (?:\w+\ ){{0,2}}{_OCCASIONS.replace(" ", "[ ]")}
    |\b(?:start|begin|fly|leave|go|turns?|(?:fly|mov|go|start|leav|gett|hav|com|visit)ing)(?!\S))
    |(?P<PAST>{_any(_IRREGULAR_PAST)}|\b(?:died|[a-z]{{2,}}[a-df-z]ed)(?!\S))""".replace(
        "signed up", "signed[ ]up"
    ).replace("set for", "set[ ]for"),
    re.VERBOSE,
)
_ADJECTIVE_AFTER = re.compile(
    _any("am is are be being get gets getting having a an the my so very really bit") + r" $"
)
_CLAUSE_BREAK = re.compile(
    r"(?<!\S)(?:[,;.!?:(-]|but|so|because|and(?= (?:i|we|my|he|she)\b))(?!\S)"
)

OCCASION = re.compile(_OCCASIONS)
HAPPENING = re.compile(
    rf"{_OCCASIONS}|{_HAPPENINGS}|{_ARRANGED}|\bwill\b|\b(?:am|is|are) (?:\w+ )?\w+ing\b"
)
HABIT = re.compile(
    _any("""every each usually always often normally typically generally weekly monthly daily
        annually yearly sometimes mondays tuesdays wednesdays thursdays fridays saturdays sundays
        weekends weekdays used+to (?:once|twice|times|days)+(?:a|per)""")
)
EVERY_YEAR = re.compile(_any("(?:every|each)+year annually yearly"))
ROUTINE = re.compile(
    _any(
        """(?:i|we|he|she|they|owner|user)+(?:only+|also+|never+|do+not+|don't+|dont+)?(?:work|swim
        |teach|play|run|train|volunteer|coach|cook|fast|pray|live|love|like|hate|prefer|celebrate
        |attend|study|walk|cycle|drive|commute|eat|get|do|take|keep|spend|visit|host|grow)s?
        (?:i|we)+go+to+(?:the+)?(?:gym|church|yoga) favou?rite rent payday paid+on days?+off
        named called name+is""".replace("\n        |", "|")
    )
)
STANDING = re.compile(
    _any("""allergic allergy intolerant vegan vegetarian diabetic coeliac celiac i+am+an? i+am+\\d+
        i+work i+live we+live lives works years+old i+have+\\d+""")
)
REQUEST = re.compile(
    r"(?:(?:so|and|but|please|pls|ok) )?"
    + _any("""what how which where any can could should would give suggest recommend help write
        make plan find tell show list (?:i+)?need (?:i+)?want looking ideas""")
)
ANNIVERSARY = re.compile(
    r"\b(?:birthday|anniversary)\b(?! (?:party|dinner|lunch|drinks|do|trip|bash|meal|celebration))"
    r"|\bturn(?:s|ed|ing)? \d+\b|\bwill be \d\d? (?:on|in|next|this|tomorrow)\b"
)
BORN = re.compile(r"\bborn\b")
UNDATED = re.compile(
    rf"{_OCCASIONS} .{{0,40}}{_any('soon coming+up postponed rescheduled cancelled booked')}"
    rf"|{_any('upcoming soon postponed rescheduled cancelled booked')} .{{0,30}}{_OCCASIONS}"
    r"|\b(?:moving|leaving|retiring|graduating|starting|flying|go|due) .{0,40}\bsoon\b"
    r"|\b(?:am|is|are) (?:getting married|moving (?:to|house)|having (?:surgery|an operation))\b"
)


@dataclass(frozen=True)
class Clause:
    """The words on either side of a date phrase, as far as its clause goes."""

    before: str
    after: str
    tense: Tense

    def has(self, cue: re.Pattern[str]) -> bool:
        return bool(cue.search(self.before) or cue.search(self.after))


class Sentence:
    def __init__(self, text: str) -> None:
        self._text = text
        self._breaks = list(_CLAUSE_BREAK.finditer(text))
        self._verbs = [
            (match.start(), Tense.PAST if match["PAST"] else Tense.FUTURE)
            for match in _TENSES.finditer(text)
            if not (
                match["PAST"]
                and _ADJECTIVE_AFTER.search(text, max(match.start() - 9, 0), match.start())
            )
        ]

    def clause(self, start: int, end: int) -> Clause:
        """The clause of a phrase. Its tense is that of the nearest verb, by preference before."""
        opens = max((b.end() + 1 for b in self._breaks if b.end() < start), default=0)
        closes = min((b.start() for b in self._breaks if b.start() > end), default=len(self._text))
        split = bisect_left(self._verbs, start, key=lambda verb: verb[0])
        earlier, later = self._verbs[:split][::-1], self._verbs[split:]
        tenses = [
            *(tense for at, tense in earlier if at >= opens),
            *(tense for at, tense in later if end <= at < closes),
        ]
        before, after = self._text[opens:start], self._text[end:closes]
        if not tenses and len(before.split()) <= 1:  # "We got back, on Friday."
            tenses = [tense for _, tense in earlier + later]
        return Clause(before, after, tenses[0] if tenses else Tense.UNMARKED)

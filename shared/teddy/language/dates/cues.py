"""The words around a date that tell its tense, and a happening from a habit. All read a gloss."""

import re
from bisect import bisect_left
from dataclasses import dataclass

from teddy.language.dates.patterns import RESCHEDULED, after, any_of, not_after
from teddy.language.dates.periods import Tense

_OCCASIONS = any_of("""
    appointments? operation op surgery biopsy scan mri ultrasound colonoscopy procedure check~-~up
    checkup exams? test finals midterms? viva defen[cs]e interviews? audition hearing trial wedding
    funeral christening baptism graduation ceremony party reunion concert recital gig premiere
    performance marathon race triathlon tournament match competition conference presentation
    trip holiday vacation honeymoon cruise flights? move closing deadline launch opening
    retirement replacement inspection dentist medical review meeting festival exhibition
""")
_PLANS = any_of("""
    go fly flies leaves? starts? begins? ends? finish(?:es)? moves? arrives? comes? opens? closes?
    retires? graduates? expires? visits? gets?~married off~to will
""")
_ARRANGED = any_of("""
    booked scheduled planned planning arranged confirmed registered signed~up invited due
    postponed rescheduled delayed tickets ticket~for supposed~to meant~to set~for
    accepted qualified selected shortlisted entered reserved made~the~(?:final|team|cut)
    (?:decided|agreed|promised|offered|asked~me)~to
""")
_PRESENT = any_of(rf"""
    will shall am is are be needs? must wants? hopes? gets turns?
    ha(?:ve|s)~(?:got|an?|my|to|her|his)
    got~(?:an?|m[ey]|the|our)~(?:\w+~){{0,2}}{_OCCASIONS.replace(" ", "~")}
""")
_PAST = any_of("""
    was were had did went got came took saw met left lost won ran broke fell flew drove bought sold
    found(?!~out) gave made began became spent sat threw wrote ate drank swam sang spoke woke hurt
    tore quit paid sent brought caught felt slept been gone done taken broken told died
    (?<=\\bi~)(?:read|put)
    (?:said|heard|learned|learnt|found~out)(?=~(?:on|in|at|this|today|yesterday|last)\\b)
    (?!excited|stressed|worried|scared|tired|terrified|married|engaged|learned)[a-z]{2,}[a-df-z]ed
""")
_NO_ADJECTIVE = not_after("""
    am is are be being get gets getting having a an the my our her his so very really bit in of for
    with at first 1th
""")
_UNDER_WAY = any_of(
    "(?:fly|mov|go|start|leav|gett|hav|com|visit|head|travell?|turn)ing"
    " (?:play|do|runn|giv|tak|sitt|sing|defend)ing(?=~(?:my|a|the)\\b)"
)
_TO_COME = (
    r"(?:having|getting) (?:my|an?|the|his|her) (?:\w+ ){1,2}(?:\w+ed|done|taken)(?!\S)",
    rf"(?!{after('i we')}\w+(?: up)? on ){_ARRANGED}",  # But "I signed up on Monday" is past.
    after("i we he she they it and") + _PLANS,  # But "a rough start" is a noun.
    not_after("was were been went started stopped finished kept") + _UNDER_WAY,
    _PRESENT,
)
_VERB = re.compile(rf"(?<!\S)(?:{'|'.join(_TO_COME)}|{_NO_ADJECTIVE}(?P<past>{_PAST}))")
_CLAUSE_BREAK = re.compile(
    r"(?<!\S)(?:[,;.!?:(-]|but|so|because|and(?= (?:i|we|my|he|she|will|do)\b))(?!\S)"
)

OCCASION = re.compile(_OCCASIONS)
HAPPENING = re.compile(
    rf"{_OCCASIONS}|{_PLANS}|{_ARRANGED}|{RESCHEDULED}|\b(?:am|is|are) (?:\w+ )?\w+ing\b"
    rf"|{_UNDER_WAY}"
)
HABIT = re.compile(
    any_of("""
        every each usually always often normally typically generally weekly monthly daily annually
        yearly sometimes (?:mon|tues|wednes|thurs|fri|satur|sun|week)days weekends mornings
        afternoons evenings used~to (?:once|twice|times|days)~(?:a|per)
    """)
    + "|^ nights"
)
_SUBJECT = r"\b(?:i|we|he|she|they|owner|user) (?:only |also |never |do not |don'?t )?"
ROUTINE = re.compile(
    _SUBJECT
    + any_of("""
        (?:work|swim|play|run|train|volunteer|cook|fast|pray|live|love|like|hate|prefer|celebrate)s?
        (?:attend|walk|cycle|drive|commute|eat|keep|spend|grow)s? (?:teach|coach)(?:es)? study
        go~to~(?:the~)?(?:gym|church|yoga)
    """)
    + "|"
    + any_of("favou?rite rent payday bins? (?:shifts|hours|classes)~are named called name~is")
)
STANDING = re.compile(
    any_of(r"""
        allergic allergy intolerant vegan vegetarian diabetic co?eliac i~am~(?:an?|\d+) i~work
        (?:i|we)~live lives works years~old i~have~\d+
    """)
)
REQUEST = re.compile(
    r"(?:(?:so|and|but|please|pls|ok) )?"
    + any_of("""
        what how which where any can could should would give suggest recommend help write make plan
        find tell show list need looking ideas
    """)
)
CALLED_OFF = re.compile(
    any_of(r"""
        cancel(?:led|ling|ing)? no~longer anymore after~all fell~through (?:pulled|dropped)~out
        will~not not~(?:go|going|happening|coming|moving|doing|getting|running|flying)
        (?:is|are)~off(?=$|~[,.!])
    """)
)
PUT_OFF = re.compile(
    r"(?<!\bthe )(?<!\bmy )\b(?:postponed|rescheduled|delayed)\b|\b(?:moved|pushed) from\b"
)
DURATION_TAKEN = re.compile(any_of("can could cannot haven'?t hasn'?t not time"))
ANNIVERSARY = re.compile(
    r"\b(?:birthday|anniversary)\b(?! (?:party|dinner|lunch|drinks|do|trip|bash|meal|celebration))"
    r"|\bturn(?:s|ed|ing)? \d+\b|\bwill be \d\d? (?:$|(?:on|in) )"
    r"|\b\d+ years (?:sober|clean|married|together)\b|\b(?:sober|married|together) \d+ years\b"
)
EVERY_YEAR = re.compile(any_of("(?:every|each)~year annually yearly"))
BORN = re.compile(r"\bborn\b")

_SOMETIME = any_of("""
    soon coming~up upcoming at~some~point eventually sometime no~date tb[acd] waiting~(?:for|list)
    postponed rescheduled booked scheduled
""")
_PROSPECT = (
    rf"(?:{_OCCASIONS}|{any_of('moving leaving retiring graduating starting getting go due')})"
)
UNDATED = re.compile(
    rf"{_PROSPECT}.{{1,60}}{_SOMETIME}|{_SOMETIME}.{{1,30}}{_OCCASIONS}"
    r"|\b(?:am|is|are) (?:getting married|moving (?:to|in|house)|having (?:surgery|an operation))\b"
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
    _REACH = 200  # Characters on each side: a clause with no end must not make the work quadratic.

    def __init__(self, text: str) -> None:
        self._text = text
        self._breaks = list(_CLAUSE_BREAK.finditer(text))
        self._verbs = [
            (verb.start(), Tense.PAST if verb["past"] else Tense.FUTURE)
            for verb in _VERB.finditer(text)
        ]

    def clause(self, start: int, end: int) -> Clause:
        """The clause of a phrase. Its tense is that of the nearest verb, by preference before."""
        opens = max(0, start - self._REACH, *(b.end() + 1 for b in self._breaks if b.end() < start))
        closes = min([end + self._REACH, *(b.start() for b in self._breaks if b.start() > end)])
        split = bisect_left(self._verbs, start, key=lambda verb: verb[0])
        earlier, later = self._verbs[:split][::-1], self._verbs[split:]
        tenses = [
            *(tense for at, tense in earlier if at >= opens),
            *(tense for at, tense in later if end <= at < closes),
        ]
        before, after = self._text[opens:start], self._text[end:closes]
        if not tenses and before in ("", "on ", "in "):  # "We got back, on Friday."
            tenses = [tense for _, tense in earlier + later]
        return Clause(before, after, tenses[0] if tenses else Tense.UNMARKED)

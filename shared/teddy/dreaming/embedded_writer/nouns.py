"""Turns the owner's English words for an event into Teddy's: "my chem exam", "your chem exam".

Only words that are sure to belong to the noun are kept, so the result is at worst too plain.
"""

import re
from dataclasses import dataclass

from teddy.dreaming.embedded_writer.lexicon import Lexicon
from teddy.dreaming.embedded_writer.remarks import DATE, Clause, subjects
from teddy.language.text import phrases

MOST_MODIFIERS = 3

_TOKEN = re.compile(r"\S+")
_PLAIN_WORD = re.compile(r"[a-z0-9]+(?:[-&][a-z0-9]+)*")
_DETERMINERS = frozenset({"my", "our", "a", "an", "the", "have", "having", "got"})
# These would be stale, rude or the owner's own opinion in Teddy's mouth.
_LEFT_OUT = phrases(r"""
    big | huge | little | small | quick | stupid | dumb | damn\w* | bloody | f\w*ing | dreaded | scary | awful | horrible | terrifying | exciting | important | massive | crazy
    very | ever | own | actual | real | proper | official | upcoming | next | last | other | new | second | third | fourth | \d+(?:st|nd|rd|th) | long-awaited | rescheduled | own | minor | major
""")
_VERB = phrases(
    r"\w+ed | \w+(?<![is])s(?<!ics)(?<!maths)(?<!arts)(?<!sales) | said | set | put | need | want | do | take | start | sit | get"
)
_COMPLEMENT = re.compile(r" (?:at|with|to) (?:[A-Z][\w&-]+ ){0,2}[A-Z][\w&-]+(?![\w'’.])|(?!)")
_ENDS_THE_NOUN = phrases(r"""
    is | are | was | will | has | got | gets | starts? | begins? | comes? | coming | happen\w+ | takes? | falls | booked | scheduled | set | lined | planned | confirmed | due
    moved | pushed | rescheduled | date | day | itself | ever | early | first | later | next | bright | btw | lol | tho | right | finally | ahead | back | w
""")
_OWN_NOUN = re.compile(
    r"\b(?:(?:my|our) (?:very )?first(?: ever)?|(?:have|having|got) (?:my|our|an?)|^(?:my|our))"
    rf" ((?:[a-z-]+ ){{0,2}}?[a-z-]+)(?='s | (?:is|on|at|with|in|this) | {DATE}|$)"
)
_DOING = re.compile(
    r"(?:^|\b(?:i'?m|i am|we're|we are|i'll be) )(?:finally |actually )?"
    rf"((?!going|having|being|feeling|looking|\w+thing)[a-z]{{2,}}ing(?: [\w'-]+){{1,5}}?)"
    rf"(?: for the (?:very )?first time(?: ever)?)? (?:on |this |in )?(?:the )?{DATE}"
)
_UNSAYABLE = phrases(
    "i | me | we | us | you | your | it | this | that | him | her | them | here | there | mine | myself | again"
)


@dataclass(frozen=True)
class Noun:
    name: str
    start: int
    """Where it begins in its clause, modifiers included."""


def around(clause: Clause, start: int, end: int, known: Lexicon) -> Noun | None:
    """The phrase whose head stands here; None if that word only modifies another: "exam fees"."""
    following = re.match(r"(?:'s)? ?([a-z]*)", clause.undated[end:])
    word = following[1] if following else ""
    if clause.undated[end : end + 1] == "-" or (
        subjects(word, known) and not _ENDS_THE_NOUN.fullmatch(word)
    ):
        return None
    modifiers = _modifiers(clause, start, known)
    kept = [word for word in modifiers if not _LEFT_OUT.fullmatch(word[0])]
    said = [
        *(clause.written[word.start() : word.end()] for word in kept),
        clause.written[start:end],
    ]
    name = " ".join(_cased(word, clause) for word in said) + complement(clause, end)
    return Noun(f"your {name}", modifiers[0].start() if modifiers else start)


def complement(clause: Clause, end: int) -> str:
    """A proper name that follows: " at Halden Insurance", " to Lisbon"."""
    found = _COMPLEMENT.match(clause.written, end)
    if not found or clause.written.isupper():
        return ""
    named = clause.undated[end : found.end()].partition(DATE)[0].rstrip()
    is_whole = len(named.split()) > 1 and not re.search(r" (?:dr|mrs?|ms|st|prof)$", named)
    return clause.written[end : end + len(named)] if is_whole else ""


def unlisted(clause: Clause, known: Lexicon) -> Noun | None:
    """An event that no list names: "my first pottery class", "swimming the Channel"."""
    if found := _OWN_NOUN.search(clause.undated):
        head = found.start(1) + found[1].rfind(" ") + 1
        if subjects(clause.undated[head : found.end(1)], known):
            return around(clause, head, found.end(1), known)
    if (found := _DOING.search(clause.undated)) and not _UNSAYABLE.search(found[1]):
        said = [_cased(word, clause) for word in clause.written[slice(*found.span(1))].split()]
        if subjects(found[1].split()[-1], known):
            return Noun(re.sub(r"(?i)\b(?:my|our)\b", "your", " ".join(said)), found.start(1))
    return None


def _modifiers(clause: Clause, head: int, known: Lexicon) -> list[re.Match[str]]:
    before = list(_TOKEN.finditer(clause.undated, 0, head))
    taken: list[re.Match[str]] = []
    while before and len(taken) <= MOST_MODIFIERS and _may_modify(before[-1][0], known):
        taken.insert(0, before.pop())
    if before:
        return taken if before[-1][0] in _DETERMINERS and len(taken) <= MOST_MODIFIERS else []
    # With no determiner, "chem midterm" is a noun and "taking finals" is not.
    is_short = len([word for word in taken if not _LEFT_OUT.fullmatch(word[0])]) <= 2
    return taken if is_short and not any(word[0].endswith("ing") for word in taken) else []


def _may_modify(word: str, known: Lexicon) -> bool:
    if word in _DETERMINERS or not _PLAIN_WORD.fullmatch(word):
        return False
    if _LEFT_OUT.fullmatch(word) or word[0].isdigit():
        return True
    is_verb = _VERB.fullmatch(word) and word not in ("rated", "advanced", "guided")
    return bool(subjects(word, known)) and not is_verb and not known.cues.others.fullmatch(word)


def _cased(word: str, clause: Clause) -> str:
    """Undoes the capitals of shouting and of a sentence's first word, and keeps those of names."""
    opens = clause.sentence.startswith(word) and word[1:].islower()
    return word.lower() if opens or clause.sentence.isupper() else word

"""Finds which event an occasion is, whether it is the owner's own, and what Teddy may call it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from teddy.contracts.dreaming import Occasion
from teddy.contracts.memory import By
from teddy.dreaming.embedded_writer import lexicon, nouns, quotes
from teddy.dreaming.embedded_writer.doubts import Doubt
from teddy.dreaming.embedded_writer.lexicon import Kind, Lexicon, Naming
from teddy.dreaming.embedded_writer.remarks import DATE, Clause, Remark, blanked, clauses, subjects
from teddy.language import dates
from teddy.language import identify as language
from teddy.language.text import fold, words

Weigh = Callable[[str], bool]
"""Whether a plan, in English, is one that a friend would ask about."""


@dataclass(frozen=True)
class Event:
    name: str
    """As Teddy says it, in the owner's language: "your driving test"."""
    kind: Kind
    known: Lexicon

    @property
    def is_quoted(self) -> bool:
        """Then its name is the owner's own words: "I'm abseiling down the water tower"."""
        return self.kind.key == "quoted"

    def is_named_in(self, text: str) -> bool:
        """By any word for its kind, since "the gig" may be "the concert" next time."""
        if any(naming.pattern.search(text) for naming in self.kind.namings):
            return True
        said = words(text)
        named = [w for w in subjects(fold(self.name), self.known) if w not in _COMMON]
        named = named if self.is_quoted else named[-3:]
        if self.known.language == "zh":
            return "".join(named[-2:]) in text
        return any(_is_form_of(word, name) for name in named for word in said)

    def is_touched_in(self, text: str) -> bool:
        return bool(self.kind.around.search(text)) or self.is_named_in(text)


_COMMON = frozenset({"first", "new", "work", "home"})
_NO_OTHER_SUBJECT = re.compile(
    r"(?:\w{3,}(?:ed|ing) (?:for|to|in|at|my) |our )(?!.*\b(?:has|is)\b)"
)
"""As in "qualified for the regional final" and "our crew made the final"."""
_HE_OR_SHE = re.compile(r"\b(?:he|she|his|her|him|them|their|er|ihm|ella|elle|lui)\b|[他她]")
_STANDS_FOR_IT = re.compile(r"\b(?:got|have) one\b")
_LONG_AGO = re.compile(r"\b(?:that|this|it) was (?:in |back in )?(?:19|20)\d\d\b")


@dataclass(frozen=True)
class _Telling:
    """A message in which the owner gave the event's date."""

    text: str
    dated: Sequence[str]
    """Its sentences that may hold the date."""
    sitting: str
    """All that the owner had said in the sitting by then, folded."""
    by_hand: bool = False


@dataclass(frozen=True)
class _Mention:
    clause: Clause
    start: int
    end: int
    name: str
    kind: Kind
    sure: bool


def identify(
    occasion: Occasion, remarks: Sequence[Remark], weigh: Weigh | None = None
) -> Event | Doubt:
    """The first telling that names the event decides: a later one may only give a new date."""
    doubt = Doubt.UNCLEAR
    for telling in _tellings(occasion, remarks):
        found = _in_telling(telling, weigh, is_span=occasion.until is not None)
        if isinstance(found, Event) or found in (Doubt.SOMEONE_ELSES, Doubt.GRIEF, Doubt.PRIVATE):
            return found
        doubt = found if doubt is Doubt.UNCLEAR else doubt
    return doubt


def unnamed(occasion: Occasion) -> Event:
    """Stands for an event that no list has. Its words still find what was said of it."""
    spoken = language.guess(occasion.text)
    known = lexicon.of(spoken if spoken in lexicon.LANGUAGES else "en")
    name = blanked(occasion.text, dates.date_phrases(occasion.text))
    return Event(name, known.kinds["other"], known)


def _tellings(occasion: Occasion, remarks: Sequence[Remark]) -> Iterator[_Telling]:
    cited = {source.id for source in occasion.sources}
    told = [remark for remark in remarks if remark.source.id in cited]
    if occasion.by is By.OWNER or not told:
        text = occasion.text
        yield _Telling(text, [text], fold(text), by_hand=occasion.by is By.OWNER)
        return
    for remark in told:
        sitting = fold("\n".join(source.user for source in (*remark.earlier[-3:], remark.source)))
        quoted = occasion.by is By.QUOTE and occasion.text in remark.own
        yield _Telling(remark.own, [occasion.text] if quoted else _dated(remark, occasion), sitting)


def _dated(remark: Remark, occasion: Occasion) -> list[str]:
    """The sentences with the occasion's date, or else the only dated one, as before a move."""
    found = {
        clause.sentence: dates.when(clause.sentence, remark.at)
        for clause in clauses(remark.own, remark.lexicon_or(lexicon.of("en")))
        if DATE in clause.undated
    }
    days = {text: f"{when.on:%m%d}" for text, when in found.items() if when and when.on}
    same = [text for text, day in days.items() if day == f"{occasion.on:%m%d}"]
    return same or (list(days) if len(days) == 1 else [])


def _in_telling(telling: _Telling, weigh: Weigh | None, *, is_span: bool) -> Event | Doubt:
    spoken = language.of(telling.text) or language.guess(telling.text)
    if spoken not in lexicon.LANGUAGES:
        return Doubt.LANGUAGE
    known = lexicon.of(spoken)
    cues, whole = known.cues, fold(telling.text)
    if cues.death.search(telling.sitting) or tells_of_a_death(whole, known):
        return Doubt.GRIEF
    if _LONG_AGO.search(whole):
        return Doubt.UNSETTLED
    every = list(clauses(telling.text, known))
    dated = [c for c in every if DATE in c.undated and any(_overlap(c, d) for d in telling.dated)]
    quoted = {clause: quotes.without_its_date(clause, known) for clause in dated}
    matters = telling.by_hand or bool(cues.stakes.search(whole))
    if weigh and not matters and known.language == "en":
        matters = any(map(weigh, filter(None, quoted.values())))
    doubt = Doubt.UNCLEAR
    for mention, clause in _mentions(dated, every, known, unlisted=matters):
        keen = matters or cues.keen.search(whole) or (is_span and mention.kind.key == "trip")
        if not _is_the_owners(mention, telling, known):
            doubt = Doubt.SOMEONE_ELSES
        elif cues.private.search(whole):
            return Doubt.PRIVATE
        elif not (mention.sure or keen) or _is_routine(mention, telling, known):
            doubt = Doubt.ROUTINE
        elif _is_unsettled(mention, clause, known):
            return Doubt.UNSETTLED
        else:
            return Event(mention.name, mention.kind, known)
    if doubt is Doubt.UNCLEAR and matters and not cues.private.search(whole):
        for clause, quote in quoted.items():
            if quote and _is_plainly_the_owners_plan(clause, telling, known):
                return Event(quote, known.kinds["quoted"], known)
    return doubt


def tells_of_a_death(text: str, known: Lexicon) -> bool:
    cues = known.cues
    return bool(
        cues.death.search(text) or (cues.died.search(text) and not cues.mundane.search(text))
    )


def _overlap(clause: Clause, dated: str) -> bool:
    return clause.written in dated or dated.rstrip(".!?。！") in clause.written


def _mentions(
    dated: Sequence[Clause], every: Sequence[Clause], known: Lexicon, *, unlisted: bool
) -> Iterator[tuple[_Mention, Clause]]:
    """What each date could be the date of, likeliest first, with the clause of the date."""
    for clause in dated:
        beside = [mention for mention in _listed(clause, known) if _bears_the_date(mention, known)]
        yield from ((mention, clause) for mention in beside)
        if beside:
            continue
        lead, _, rest = clause.undated.partition(DATE)
        if not subjects(known.cues.moved.sub(" ", lead) or rest, known):
            # "…an MRI, because I've got one next Wednesday"
            place = every.index(clause)
            for other in (*every[max(place - 3, 0) : place][::-1], *every[place + 1 : place + 2]):
                if DATE not in other.undated:
                    yield from ((mention, clause) for mention in _listed(other, known))
        elif unlisted and known.language == "en" and (noun := nouns.unlisted(clause, known)):
            kind = known.kinds["other"]
            yield _Mention(clause, noun.start, noun.start, noun.name, kind, sure=True), clause


def _listed(clause: Clause, known: Lexicon) -> list[_Mention]:
    """The events that a clause names. Of two that overlap, the surer, then longer, is kept."""
    found = [
        (match, naming, kind)
        for kind in known.kinds.values()
        for naming in kind.namings
        for match in naming.pattern.finditer(clause.undated)
    ]
    found.sort(key=lambda each: (not each[1].sure, -len(each[0][0])))
    kept: list[_Mention] = []
    for match, naming, kind in found:
        if all(match.end() <= other.start or other.end <= match.start() for other in kept):
            kept += filter(None, [_named(clause, match, naming, kind, known)])
    return kept


def _named(
    clause: Clause, match: re.Match[str], naming: Naming, kind: Kind, known: Lexicon
) -> _Mention | None:
    start, end = match.span()
    if not naming.name:
        noun = nouns.around(clause, start, end, known)
        return _Mention(clause, noun.start, end, noun.name, kind, naming.sure) if noun else None
    said = clause.written[slice(*match.span(match.lastindex or 0))]
    said = said.capitalize() if known.language == "de" else said.lower()
    name = naming.name.replace("{}", said).replace("{upper}", said.split()[0].upper())
    if known.language == "en" and name == "your trip":
        name += nouns.complement(clause, end)
    return _Mention(clause, start, end, name, kind, naming.sure)


def _bears_the_date(mention: _Mention, known: Lexicon) -> bool:
    """Tells the event from one that is only referred to: "a haircut on Friday for my wedding"."""
    text, cues = mention.clause.undated, known.cues
    lead = text[: mention.start]
    near = " ".join(lead.split()[-2:])
    date_is_taken = DATE in lead and subjects(lead.partition(DATE)[0], known)
    return not (cues.aside.search(near) or (date_is_taken and cues.purpose.search(near)))


def _is_the_owners(mention: _Mention, telling: _Telling, known: Lexicon) -> bool:
    cues, whole = known.cues, mention.clause.undated
    text = blanked(whole, [match.span() for match in cues.companions.finditer(whole)])
    lead, named = text[: mention.start], text[mention.start : mention.end]
    if cues.mine.search(" ".join(lead.split()[-2:]) + " " + named) and not cues.others.search(
        " ".join(lead.split()[-1:]) + " x"
    ):
        return not cues.on_behalf.search(telling.sitting) and not _owned_after(mention, text, known)
    if cues.attending.search(whole) or cues.on_behalf.search(telling.sitting):
        return False
    speaker = [*cues.me.finditer(text, 0, mention.end)]
    if cues.others.search(text, speaker[-1].start() if speaker else 0, mention.end):
        return False
    if _owned_after(mention, text, known):
        return False
    if speaker or cues.me.search(text) or telling.by_hand:
        return True
    # With no subject it is the owner's, unless there is anyone else whose it could be.
    unexplained = [w for w in subjects(lead, known) if not w.endswith(("ing", "ed"))]
    if unexplained and not (cues.moved.search(text) or _NO_OTHER_SUBJECT.match(lead)):
        return False
    until_then = telling.sitting.partition(mention.clause.text)[0] + mention.clause.text
    rest = telling.sitting.removeprefix(until_then)
    return not (cues.others.search(cues.companions.sub(" ", until_then)) or _HE_OR_SHE.search(rest))


def _is_plainly_the_owners_plan(clause: Clause, telling: _Telling, known: Lexicon) -> bool:
    """With no name for the event, any sign to the contrary settles it."""
    cues = known.cues
    text = cues.harmless.sub(" ", cues.companions.sub(" ", clause.text))
    against = (cues.attending, cues.routine, cues.mundane, cues.unsure, cues.negation)
    if any(cue.search(text) for cue in (*against, cues.cancelled, cues.moved, _STANDS_FOR_IT)):
        return False
    first = cues.me.search(text) or cues.mine.search(text)
    other = cues.others.search(text if first else cues.companions.sub(" ", telling.sitting))
    is_the_subject = not other or bool(first and cues.me.search(text, 0, other.start()))
    return is_the_subject and not cues.on_behalf.search(telling.sitting)


def _owned_after(mention: _Mention, text: str, known: Lexicon) -> bool:
    """As in "el examen de mi hija" and "an interview for my son"."""
    rest = " ".join(text[mention.end :].split()[:3])
    return known.language != "zh" and bool(known.cues.others.search(rest))


def _is_routine(mention: _Mention, telling: _Telling, known: Lexicon) -> bool:
    cues, clause = known.cues, mention.clause
    if mention.kind.tone in ("birthday", "anniversary") or telling.by_hand:
        return False
    near = clause.text[max(mention.start - 12, 0) : mention.end + 12]
    if preparing := cues.preparing.search(near):
        return not preparing[0].endswith("ing") or not mention.sure
    return bool(cues.routine.search(clause.text if mention.sure else fold(clause.sentence)))


def _is_unsettled(mention: _Mention, dated: Clause, known: Lexicon) -> bool:
    cues, lead = known.cues, mention.clause.text[: mention.start]
    if mention.kind.tone in ("birthday", "anniversary"):
        return False
    speaker = [*cues.me.finditer(lead)]
    denied = cues.negation.search(
        cues.harmless.sub(" ", lead[speaker[-1].start() if speaker else 0 :])
    )
    after = fold(dated.sentence).partition(dated.text)[2]
    return bool(denied or cues.unsure.search(dated.text) or cues.unsure.match(after.lstrip(" ,")))


def _is_form_of(word: str, name: str) -> bool:
    """Catches "married" less often than a stemmer would, but also "Prüfung" for "Fahrprüfung"."""
    if min(len(word), len(name)) < 4:
        return word == name
    return word.startswith(name[:-1]) or (len(word) > 5 and name.endswith(word))

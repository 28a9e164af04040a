"""Reads what the owner has said since they told of an event, for any reason to keep silent.

Bad news is seldom given in so many words, so the rules go from the plain ("the fair is cancelled")
to the faint (any news at all from an owner who has said little else).
"""

import re
from collections.abc import Sequence
from datetime import timedelta

from teddy.contracts.dreaming import Occasion, Phase
from teddy.dreaming.embedded_writer import wishes
from teddy.dreaming.embedded_writer.doubts import Doubt
from teddy.dreaming.embedded_writer.events import Event, tells_of_a_death
from teddy.dreaming.embedded_writer.lexicon import Lexicon
from teddy.dreaming.embedded_writer.remarks import DATE, Clause, Remark, clauses, subjects
from teddy.language import dates
from teddy.language.text import fold

MOURNING = timedelta(days=30)
"""For this long after a death, no event is remarked on."""
FEW_SITTINGS = 8
"""Up to this many since the event was told of, any one of them may well be about it."""
_FIRST_HOURS = 12
_BARE_DAY = re.compile(
    r"\b(?:the|el|al|le|au|am|den) ([12]?\d|3[01])(?:st|nd|rd|th)?(?![\w:]| \w{5})"
)


def doubt(
    event: Event, occasion: Occasion, remarks: Sequence[Remark], mourning_since: float
) -> Doubt | None:
    cited = {source.id for source in occasion.sources}
    for remark in remarks:
        told_here = any(source.id in cited for source in (*remark.earlier, remark.source))
        is_since = told_here or remark.at > occasion.said_at or event.is_named_in(remark.text)
        if is_since and wishes.hushes(remark, event, just_told=told_here):
            return Doubt.HUSHED
        is_recent = remark.at.timestamp() > mourning_since
        if (is_recent or event.is_named_in(remark.text)) and _grieves(remark, event):
            return Doubt.GRIEF
        if is_since and remark.lexicon_or(event.known).cues.promise.search(remark.answer):
            return Doubt.HUSHED
    since = [r for r in remarks if r.at > occasion.said_at and r.source.id not in cited]
    if occasion.yearly:
        return _about_a_yearly_day(event, occasion, since)
    return _about_a_plan(event, occasion, since)


def _grieves(remark: Remark, event: Event) -> bool:
    known = remark.lexicon_or(event.known)
    return tells_of_a_death(remark.text, known) and tells_of_a_death(fold(remark.own), known)


def _about_a_yearly_day(event: Event, occasion: Occasion, since: Sequence[Remark]) -> Doubt | None:
    """Nobody calls off a birthday, but it may be no day for good wishes."""
    for remark in since:
        known = remark.lexicon_or(event.known)
        days_ahead = (occasion.on - remark.at.date()).days
        if known.kinds[event.kind.key].threats.search(remark.text):
            return Doubt.CHANGED
        if days_ahead <= MOURNING.days and known.cues.condolence.search(remark.answer):
            return Doubt.CHANGED
        if days_ahead <= 0 and (
            event.is_touched_in(remark.text) or known.cues.cheers.search(remark.answer)
        ):
            return Doubt.TOLD
    return None


def _about_a_plan(event: Event, occasion: Occasion, since: Sequence[Remark]) -> Doubt | None:
    says_little = sum(not remark.earlier for remark in since) <= FEW_SITTINGS
    unsure = faint = False
    for remark in since:
        if remark.is_unreadable:
            return Doubt.CHANGED
        reading = _Reading(remark, event, occasion)
        if reading.calls_it_off():
            return Doubt.OFF
        if reading.may_change_it():
            unsure = True
        if occasion.phase is Phase.AFTER and reading.tells_how_it_went(says_little=says_little):
            return Doubt.TOLD
        if reading.confirms_it():
            unsure = faint = False
        elif reading.looks_ahead():
            faint = False
        elif says_little and reading.brings_news():
            faint = True
    return Doubt.CHANGED if unsure or faint else None


class _Reading:
    """One later exchange, read with one event in mind."""

    def __init__(self, remark: Remark, event: Event, occasion: Occasion) -> None:
        self.remark, self.occasion = remark, occasion
        self.known: Lexicon = remark.lexicon_or(event.known)
        self.cues = self.known.cues
        self.event = Event(event.name, self.known.kinds[event.kind.key], self.known)
        self.text = self.cues.harmless.sub(" ", remark.text)
        self.clauses = list(clauses(remark.source.user, self.known))
        self.statements = [c for c in self.clauses if not c.asks and c.written in remark.own]
        self.is_mundane = bool(self.cues.mundane.search(self.text))
        self.is_named = self.event.is_named_in(self.text)
        self.is_touched = self.is_named or self.event.is_touched_in(self.text)
        # In the middle of a sitting, "it" and "they" mean what was just spoken of.
        before = " ".join(fold(source.user) for source in remark.earlier[-2:])
        self.may_mean_it = not remark.earlier or self.event.is_touched_in(before)
        self.setbacks = [(c, cue) for c in self.clauses if (cue := self._setback(c))]

    def calls_it_off(self) -> bool:
        if self._gives_another_date():
            return True
        if self._repeats_its_date():
            return False
        return any(self._is_about_the_event(clause, cue) for clause, cue in self.setbacks)

    def may_change_it(self) -> bool:
        cues, answer = self.cues, self.remark.answer
        own = cues.harmless.sub(" ", fold(self.remark.own))
        if self.event.kind.threats.search(own) and (self.is_touched or not self.is_mundane):
            return True
        if self._repeats_its_date():
            return False
        if self.setbacks:  # Of something else, by its clause, but the message may say more.
            is_news = cues.sympathy.match(answer) or cues.undone.search(own)
            return self.is_touched and bool(is_news or not self._asks_ahead())
        if self.is_mundane and not self.is_named:
            return False
        could_be_about_it = self.is_touched or self.may_mean_it
        if cues.condolence.search(answer) or (could_be_about_it and cues.undone.search(own)):
            return True
        if cues.still_on.search(own) and not cues.negation.search(own):
            return False
        hangs = self.may_mean_it and self._opens_with_a_pronoun()
        if (self.is_touched or hangs) and cues.sympathy.match(answer):
            return True
        if self.may_mean_it and self._names_another_day(own):
            return True
        if cues.preparing.search(own) and not self._states(cues.negation):
            return False
        turns = (cues.negation, cues.change, *([cues.past] if hangs else []))
        return (self.is_touched or hangs) and self._states(*turns)

    def tells_how_it_went(self, *, says_little: bool) -> bool:
        cues, at = self.cues, self.remark.at
        if at.date() < self.occasion.on:
            return False
        is_early = at.date() == self.occasion.on and at.hour < _FIRST_HOURS
        if is_early and cues.still_on.search(self.text) and not self._states(cues.past):
            return False
        if self.is_touched or cues.cheers.search(self.remark.answer):
            return True
        if self.is_mundane or self.remark.earlier:
            return False
        if cues.outcome.search(self.text) or cues.sympathy.match(self.remark.answer):
            return True
        is_fresh = at.date() == (self.occasion.until or self.occasion.on) and not is_early
        return self._has_a_statement() and (says_little or (is_fresh and self._states(cues.past)))

    def looks_ahead(self) -> bool:
        return self.is_touched and not self.setbacks and self._asks_ahead()

    def confirms_it(self) -> bool:
        return self._repeats_its_date() and not self.may_change_it()

    def brings_news(self) -> bool:
        cues = self.cues
        if self.is_mundane or self.setbacks or self.remark.earlier:
            return False
        if cues.preparing.search(self.text) or cues.still_on.search(self.text):
            return False
        if cues.sympathy.match(self.remark.answer) or cues.assent.fullmatch(
            self.remark.answer.rstrip(".!。")
        ):
            return True
        if self.is_touched or self.event.is_quoted:  # Teddy knows no words that go with a quote.
            return self._has_a_statement()
        return self._states(cues.negation, cues.change)

    def _names_another_day(self, own: str) -> bool:
        """As in "not the 10, now the 17", which no rule for dates would take for one."""
        days = {int(day) for day in _BARE_DAY.findall(own)} - {self.occasion.on.day}
        return bool(days) and self._states(self.cues.negation, self.cues.change)

    def _asks_ahead(self) -> bool:
        """Whoever still asks about it, or says that it is on, has not given it up."""
        asks = any(clause.asks for clause in self.clauses)
        return asks or bool(self.cues.still_on.search(self.text))

    def _has_a_statement(self) -> bool:
        return any(len(clause.text) > 3 for clause in self.statements) and (
            bool(self.cues.me.search(self.text))
            or len(self.clauses) > 1
            or self._states(self.cues.past)
        )

    def _states(self, *cues: re.Pattern[str]) -> bool:
        texts = [self.cues.harmless.sub(" ", clause.text) for clause in self.statements]
        return any(cue.search(text) for cue in cues for text in texts)

    def _opens_with_a_pronoun(self) -> bool:
        """Whether it speaks of "it" or "them" before naming anything that they could be."""
        pronoun = self.cues.dangling.search(self.text)
        return bool(pronoun and not subjects(self.text[: pronoun.start()], self.known))

    def _setback(self, clause: Clause) -> re.Match[str] | None:
        text = self.cues.harmless.sub(lambda idiom: " " * len(idiom[0]), clause.text)
        return self.cues.cancelled.search(text) or self.cues.moved.search(text)

    def _is_about_the_event(self, clause: Clause, cue: re.Match[str]) -> bool:
        """A cancellation is the event's unless its clause names something else as cancelled."""
        if self.event.is_touched_in(clause.text):
            return True
        lead, rest = clause.undated[: cue.start()], clause.undated[cue.end() :]
        is_a_person = re.fullmatch(r"(?!The|My)[A-Z]\w+ (?:just )?", clause.written[: cue.start()])
        target = "" if self.cues.purpose.match(rest.strip()) else " ".join(rest.split()[:3])
        # In "the storm scrapped the whole day", the subject is only the cause.
        has_an_object = self.cues.me.match(target) or re.match(r"the whole|it\b|every", target)
        is_the_cause = is_a_person or has_an_object or self.cues.others.fullmatch(lead.strip())
        subject = [] if is_the_cause else subjects(lead, self.known)
        if subject or subjects(f"{target} {self._inside(cue)}", self.known):
            return False
        return self.is_touched or (self.may_mean_it and not self.is_mundane)

    def _inside(self, cue: re.Match[str]) -> str:
        """The object within "called the picnic off"."""
        return " ".join(cue[0].split()[1:-1]) if self.known.language == "en" else ""

    def _dates(self) -> list[tuple[Clause, dates.When]]:
        dated = (clause for clause in self.clauses if DATE in clause.undated)
        found = ((clause, dates.when(clause.sentence, self.remark.at)) for clause in dated)
        return [(clause, when) for clause, when in found if when and when.on]

    def _repeats_its_date(self) -> bool:
        if self.cues.cancelled.search(self.text) or self.cues.negation.search(self.text):
            return False
        is_doubtful = self.cues.undone.search(self.text) or self.cues.sympathy.match(
            self.remark.answer
        )
        same = any(when.on == self.occasion.on for _, when in self._dates())
        return self.is_named and same and not is_doubtful and not self.setbacks

    def _gives_another_date(self) -> bool:
        first, last = self.occasion.on, self.occasion.until or self.occasion.on
        for clause, when in self._dates():
            assert when.on
            covers_it = when.on <= last and first <= (when.until or when.on)
            if (
                covers_it
                or when.on <= self.remark.at.date()
                or self.cues.preparing.search(clause.text)
            ):
                continue
            is_bare = not subjects(clause.undated, self.known) and not clause.asks
            if self.event.is_named_in(clause.text) or (
                is_bare and (self.is_touched or self.may_mean_it)
            ):
                return True
        return False

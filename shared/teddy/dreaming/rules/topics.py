"""Which events a message is about, and whether they may be raised. No writer is relied on."""

from collections.abc import Collection, Sequence
from datetime import date, timedelta

from teddy.contracts.dreaming import Draft
from teddy.contracts.runs import Reason
from teddy.dreaming.rules import memos as rules
from teddy.dreaming.rules.memos import Event, Memo
from teddy.dreaming.rules.occasions import turn_near
from teddy.language import subjects

_NEAR = timedelta(days=7)


def event_id(entry_id: int) -> str:
    return f"e{entry_id}"


def follow_up_id(run_id: str) -> str:
    return f"f{run_id}"


def events_of(
    draft: Draft, events: Sequence[Event], occasion_ids: Collection[str], today: date
) -> list[Event]:
    """A draft that names no event is about those that it cites, and near ones that it speaks of."""
    offered = [each for each in events if event_id(each.entry.id) in occasion_ids]
    if any(event_id(each.entry.id) == draft.occasion_id for each in offered):
        return [
            each
            for each in offered
            if event_id(each.entry.id) == draft.occasion_id or each.entry.id in draft.entry_ids
        ]
    said = subjects.words(draft.message)

    def is_spoken_of(event: Event) -> bool:
        turn = turn_near(event.entry, today)
        if turn is None or turn.first - today > _NEAR or today - turn.last > _NEAR:
            return False
        subject = subjects.subject(event.words)
        shared = len(subject & subjects.spellings(said))
        return shared > 0 and (event in offered or 2 * shared >= len(subject))

    cited = [each for each in events if each.entry.id in draft.entry_ids]
    of_sources = [each for each in events if not each.source_ids.isdisjoint(draft.source_ids)]
    spoken_of = [each for each in events if is_spoken_of(each)]
    # An exchange may tell of several events. If the draft points to one, the others are left.
    singled_out = any(each in of_sources for each in (*cited, *spoken_of))
    about = (*cited, *spoken_of, *(() if singled_out else of_sources))
    return list({each.entry.id: each for each in about}.values())


def objection(
    draft: Draft, about: Sequence[Event], memos: Sequence[Memo], today: date, *, rehearsing: bool
) -> Reason | None:
    if any(rules.is_declined(each, memos) for each in about):
        return Reason.SUBJECT_DECLINED
    if rules.is_unwelcome(draft.message, () if about else draft.source_ids, memos):
        return Reason.SUBJECT_DECLINED
    for event in about:
        turn = turn_near(event.entry, today)
        if turn and turn.phase_on(today) in rules.used_phases(
            event, turn, memos, rehearsing=rehearsing
        ):
            return Reason.ALREADY_RAISED
    return None

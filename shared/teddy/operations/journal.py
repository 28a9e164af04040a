"""Reading what Dreaming wrote, and saying what one thought of it."""

from collections.abc import Sequence
from datetime import datetime

from teddy.contracts.agenda import Journal, JournalItem
from teddy.contracts.dreaming import Feedback
from teddy.contracts.memory import Kind
from teddy.contracts.runs import Reason, shown_id
from teddy.contracts.values import storable
from teddy.conversations.sources import shown as shown_sources
from teddy.db.database import Transaction
from teddy.dreaming import journal, memos
from teddy.dreaming.journal import Line
from teddy.dreaming.rules.memos import Did, Event, Memo, of_event, of_message
from teddy.errors import Conflict, NotFound
from teddy.language import subjects
from teddy.memory import entry_queries
from teddy.profiles import profiles
from teddy.runs.rules import descriptions
from teddy.runtime import Runtime
from teddy.status import evidence

_LOOKED_BACK = 100


def page(runtime: Runtime, name: str, limit: int = 50, before: str | None = None) -> Journal:
    """Newest first."""
    with runtime.db.read() as tx:
        lines = journal.page(tx, profiles.get(tx, name).id, limit + 1, before and storable(before))
        shown = _items(tx, lines[:limit])
    return Journal(items=shown, next=shown[-1].run_id if lines[limit:] else None)


def give_feedback(
    runtime: Runtime, name: str, run_id: str | None, feedback: Feedback | None
) -> JournalItem:
    """With no run, on the last message that was sent. An unwelcome subject is not raised again."""
    with runtime.db.write() as tx:
        profile = profiles.get(tx, name, lock=True)
        line = _find(tx, profile.id, run_id)
        journal.set_feedback(tx, line.run_id, feedback)
        memos.remove(tx, line.run_id, Did.UNWELCOME)
        if feedback is Feedback.UNWELCOME:
            now = tx.now().astimezone(profile.settings.zone)
            memos.add(tx, profile.id, _subjects_of(tx, line, now))
        return _items(tx, journal.get(tx, profile.id, [line.run_id]))[0]


def _find(tx: Transaction, profile_id: int, run_id: str | None) -> Line:
    if run_id is None:
        for line in journal.page(tx, profile_id, _LOOKED_BACK, None):
            if line.outcome is Reason.AWAITING_SEND:
                return line
        raise NotFound("Teddy has not written to you lately")
    if not (found := journal.get(tx, profile_id, [shown_id(run_id)])):
        raise NotFound("the journal has no such run")
    if not found[0].text:
        raise Conflict("that run wrote no message")
    return found[0]


def _subjects_of(tx: Transaction, line: Line, now: datetime) -> list[Memo]:
    entries = entry_queries.get(tx, line.profile_id, line.entry_ids)
    if events := [Event(entry) for entry in entries if entry.kind is Kind.EVENT]:
        return [of_event(Did.UNWELCOME, event, now, line.run_id) for event in events]
    # A message's subject is in the words that it shares with what it rested on.
    cited = (source.user for source in shown_sources(tx, line.profile_id, line.source_ids))
    grounds = subjects.words("\n".join((*cited, *(entry.text for entry in entries))))
    written = subjects.words(line.text)
    return [
        of_message(Did.UNWELCOME, line.source_ids, now, line.run_id, written & grounds or written)
    ]


def _items(tx: Transaction, lines: Sequence[Line]) -> list[JournalItem]:
    runs = {run.run_id: run for run in evidence.items(tx, [line.run_id for line in lines])}
    items = []
    for line in lines:
        run = runs.get(line.run_id)  # History may be kept for less long than text.
        outcome = run.reason if run else line.outcome
        meaning = descriptions.of_run(run) if run else descriptions.of(outcome)
        items.append(
            JournalItem(
                run_id=line.run_id,
                at=line.at,
                category=run.category if run else descriptions.category_of(outcome),
                outcome=outcome,
                fault=line.fault,
                meaning=meaning.sentence,
                message=line.text,
                reason=line.reason,
                entries=entry_queries.get(tx, line.profile_id, line.entry_ids),
                sources=shown_sources(tx, line.profile_id, line.source_ids),
                dropped=entry_queries.get(tx, line.profile_id, line.dropped_ids),
                quiet_until=line.quiet_until,
                revisit_at=line.revisit_at,
                feedback=line.feedback,
            )
        )
    return items

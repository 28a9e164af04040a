"""Memory's run in the proposal service: claim some sources, and store the answer unparsed."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial

from sqlalchemy import select

from teddy.contracts.ambient import Packet
from teddy.contracts.memory import Entry
from teddy.contracts.runs import Job, Reason, State
from teddy.conversations import preceding
from teddy.db.database import Transaction
from teddy.db.sets import Worked, in_one_set
from teddy.memory import entry_queries
from teddy.memory.index import indexing, search
from teddy.memory.reading import claims, embedded, prompt, queue
from teddy.memory.tables import lore as lore_rows
from teddy.models import encoders
from teddy.models.budget import Budget
from teddy.models.encoder_files import BY_NAME
from teddy.profiles import profiles
from teddy.profiles.profiles import Profile
from teddy.runs import end_runs, ledger, model_calls, receipts, spending
from teddy.runs.model_calls import Call, Request
from teddy.runs.rules.ledger import GRACE, Execution
from teddy.runs.rules.receipts import without_handoff
from teddy.runtime import Runtime
from teddy.settings import Settings

_QUOTED_AT_ONCE = 100
_MOST_ENTRIES = 12
_QUOTING_TIME = timedelta(seconds=30)
"""Far more than a batch takes. It is how long a killed worker holds up a backlog."""


def start(runtime: Runtime, most: int) -> Worked[str, Call]:
    settings = runtime.settings
    by_model = settings.memory_reader == "endpoint"
    with runtime.db.read() as tx:
        if not ledger.any_queued(tx, [Job.MEMORY]):
            return Worked()
    if not by_model:
        encoders.for_memory(settings, fetch=True)  # Or a download would use up the run's time.
    pick = partial(model_calls.pick, Job.MEMORY, most, by_model)
    return in_one_set(runtime.db, pick, partial(_start, settings), end_runs.abandon)


def index_some(runtime: Runtime) -> bool:
    """The encoder is loaded only once there is something to index."""
    if not indexing.is_due(runtime.db, BY_NAME[runtime.settings.memory_encoder].tag):
        return False
    return bool(indexing.step(runtime.db, encoders.for_memory(runtime.settings, fetch=True)))


def _start(settings: Settings, tx: Transaction, run_ids: Sequence[str]) -> list[Call]:
    runs = [run for run in ledger.get(tx, run_ids).values() if run.state is State.QUEUED]
    owners, now = profiles.lock(tx, [run.profile_id for run in runs]), tx.now()
    by_model = settings.memory_reader == "endpoint"
    deadline = now + (settings.model_timeout if by_model else _QUOTING_TIME) + GRACE
    started = []
    for run in runs:
        profile = owners[run.profile_id]
        if (packet := _packet(tx, run.id, profile.id, by_model)) is None:
            _keep_silent(tx, run, Reason.NO_NEW_SOURCES, now)
            queue.go_on(tx, profile.id, now)
        elif by_model and queue.needs_consent(tx, profile.id, settings.ask_above_tokens):
            _keep_silent(tx, run, Reason.AWAITING_CONSENT, now)
            queue.put_off(tx, profile.id, None)
        elif by_model and (until := spending.reserve(tx, settings, profile, run.id, run.job, now)):
            _keep_silent(tx, run, Reason.BUDGET_SPENT, now)
            queue.put_off(tx, profile.id, until)
        elif ledger.start(tx, [run.id], now, deadline):
            started.append(Call(run.id, _claim(tx, settings, profile, packet, now)))
    return started


def _keep_silent(tx: Transaction, run: Execution, reason: Reason, now: datetime) -> None:
    ledger.complete_unasked(tx, [run.id], now)
    receipts.write(tx, [without_handoff(run, reason, now)], now)


def _packet(tx: Transaction, run_id: str, profile_id: int, by_model: bool) -> Packet | None:
    """Quotes add up to the same book in any order, so the present comes first.

    A model must have seen the old entry to replace it, so it reads from the beginning.
    """
    usual = prompt.SOURCES_A_CALL if by_model else _QUOTED_AT_ONCE
    ids = queue.next_sources(tx, profile_id, usual, newest_first=not by_model)
    packet = claims.packet_of(tx, run_id, ids, by_model=by_model)
    if packet and by_model:
        return Packet(execution_id=run_id, sources=tuple(prompt.fitting(packet.sources)))
    return packet


def _claim(
    tx: Transaction, settings: Settings, profile: Profile, packet: Packet, now: datetime
) -> Request:
    if settings.memory_reader == "endpoint":
        entries = _related(tx, profile, packet)
        claims.make(tx, settings, profile.id, packet, [entry.id for entry in entries], now)
        return Budget.of(settings).limited(prompt.chat(packet, entries, profile.settings.zone))
    claims.make(tx, settings, profile.id, packet, (), now)
    return partial(embedded.answer, settings, packet, preceding.of(tx, packet.source_ids))


def _related(tx: Transaction, profile: Profile, packet: Packet) -> list[Entry]:
    """Current entries that share words with the sources, then the latest. None is the owner's."""
    found = [
        id for each in packet.sources for id in search.entries(tx, profile, each.user, None, 3)
    ]
    found += [
        entry.id for entry in entry_queries.freshest(tx, [profile.id], _MOST_ENTRIES)[profile.id]
    ]
    replaceable = (lore_rows.c.id.in_(found), entry_queries.CURRENT, lore_rows.c.held_at.is_(None))
    allowed = set(tx.scalars(select(lore_rows.c.id).where(*replaceable)))
    return entry_queries.get(
        tx, profile.id, [id for id in dict.fromkeys(found) if id in allowed][:_MOST_ENTRIES]
    )

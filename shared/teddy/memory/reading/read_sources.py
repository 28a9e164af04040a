"""Memory's run in the proposal service: claim some sources, and store the answer unparsed."""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from functools import partial

from sqlalchemy import ColumnElement, case, exists

from teddy.contracts.ambient import Packet
from teddy.contracts.memory import Entry
from teddy.contracts.runs import Job, Reason, State
from teddy.contracts.statements import Standing, Topic
from teddy.conversations import preceding
from teddy.db.database import Transaction
from teddy.db.sets import Worked, in_one_set
from teddy.memory import encoder_choice, entry_queries, tellable
from teddy.memory.index import search
from teddy.memory.reading import claims, embedded, prompt, queue
from teddy.memory.tables import lore as lore_rows
from teddy.models import encoders
from teddy.models.budget import Budget
from teddy.models.encoder_files import ENGLISH
from teddy.profiles import profiles
from teddy.profiles.profiles import Profile
from teddy.runs import end_runs, ledger, receipts, spending, switches
from teddy.runs.model_calls import Call, Request
from teddy.runs.rules.ledger import GRACE, Execution
from teddy.runs.rules.receipts import without_handoff
from teddy.runs.tables import executions
from teddy.runtime import Runtime
from teddy.settings import Settings

Begin = Callable[[Transaction, Settings, Profile, Execution, datetime], Request | Reason]

_CHANGING = (Topic.HOME, Topic.WORK, Topic.HEALTH, Topic.FOOD, Topic.PEOPLE, Topic.THINGS)
_QUOTED_AT_ONCE = 100
_QUOTING_TIME = timedelta(seconds=30)
"""Far more than a batch takes. It is how long a killed worker holds up a backlog."""
_LOOK_FOR_FILES_AGAIN = timedelta(minutes=2)


def runs_of(settings: Settings, by_model: bool) -> ColumnElement[bool]:
    """Those of the profiles that have this reader."""
    theirs = exists(queue.read_by_model(settings, executions.c.profile_id))
    return theirs if by_model else ~theirs


def start(runtime: Runtime, most: int, *, by_model: bool = False) -> Worked[str, Call]:
    settings, theirs = runtime.settings, runs_of(runtime.settings, by_model)
    with runtime.db.read() as tx:
        if not ledger.any_queued(tx, [Job.MEMORY], theirs):
            return Worked()
    if not by_model:
        encoders.fetched(settings, ENGLISH)  # Or a download would use up the run's time.

    def pick(tx: Transaction) -> list[str]:
        if by_model and switches.breaker(tx):
            return []
        return ledger.pick_queued(tx, Job.MEMORY, most, theirs)

    begin = _start_chat if by_model else _start_embedded
    return in_one_set(runtime.db, pick, partial(_start, settings, begin), end_runs.abandon)


def _start(settings: Settings, begin: Begin, tx: Transaction, ids: Sequence[str]) -> list[Call]:
    runs = [run for run in ledger.get(tx, ids).values() if run.state is State.QUEUED]
    owners, now = profiles.lock(tx, [run.profile_id for run in runs]), tx.now()
    started = []
    for run in runs:
        profile = owners[run.profile_id]
        by_model = queue.reader_of(settings, profile) == "endpoint"
        if by_model != (begin is _start_chat):  # The owner has just chosen the other reader.
            continue
        if isinstance(request := begin(tx, settings, profile, run, now), Reason):
            ledger.complete_unasked(tx, [run.id], now)
            receipts.write(tx, [without_handoff(run, request, now)], now)
        else:
            started.append(Call(run.id, request))
    return started


def _start_embedded(
    tx: Transaction, settings: Settings, profile: Profile, run: Execution, now: datetime
) -> Request | Reason:
    """Quotes add up to the same book in any order, so the present comes first."""
    ids = queue.newest(tx, profile.id, _QUOTED_AT_ONCE)
    if (packet := claims.packet_of(tx, run.id, ids, by_model=False)) is None:
        queue.go_on(tx, profile.id, now)
        return Reason.NO_NEW_SOURCES
    files = encoder_choice.heed(tx, settings, profile.id, (s.user for s in packet.sources), now)
    if not encoders.at_hand(settings, files):
        queue.put_off(tx, profile.id, now + _LOOK_FOR_FILES_AGAIN)
        return Reason.AWAITING_ENCODER
    ledger.start(tx, [run.id], now, now + _QUOTING_TIME + GRACE)
    claims.make(tx, settings, profile.id, packet, None, now)
    return partial(embedded.answer, settings, files, packet, preceding.of(tx, packet.source_ids))


def _start_chat(
    tx: Transaction, settings: Settings, profile: Profile, run: Execution, now: datetime
) -> Request | Reason:
    """A model must have seen the old entry to replace it, so it reads from the beginning."""
    queue.drop_rereading(tx, profile.id)
    sessions = queue.oldest_sessions(tx, profile.id, prompt.SOURCES_A_CALL)
    packet = claims.packet_of(tx, run.id, [id for each in sessions for id in each], by_model=True)
    if packet is None:
        queue.go_on(tx, profile.id, now)
        return Reason.NO_NEW_SOURCES
    if queue.needs_consent(tx, profile.id, settings.ask_above_tokens):
        queue.put_off(tx, profile.id, None)
        return Reason.AWAITING_CONSENT
    if until := spending.reserve(tx, settings, profile, run.id, run.job, now):
        queue.put_off(tx, profile.id, until)
        return Reason.BUDGET_SPENT
    budget = Budget.of(settings)
    whole = [[each for each in packet.sources if each.id in ids] for ids in sessions]
    fitting = prompt.fitting(whole, budget)
    packet = Packet(execution_id=run.id, sources=tuple(s for s in packet.sources if s in fitting))
    encoder_choice.heed(tx, settings, profile.id, (each.user for each in packet.sources), now)
    chat, shown = prompt.fitted(packet, _book(tx, profile, packet), profile.settings.zone, budget)
    ledger.start(tx, [run.id], now, now + settings.model_timeout + GRACE)
    claims.make(tx, settings, profile.id, packet, [entry.id for entry in shown], now)
    return chat


def _book(tx: Transaction, profile: Profile, packet: Packet) -> list[Entry]:
    """The current entries, but for the owner's own. Those that could be contradicted come first.

    They are the ones that share words with a source, and then those of topics that often change.
    """
    changing = lore_rows.c.topic.in_(_CHANGING) | (lore_rows.c.standing == Standing.ON)
    listed = tellable.to_the_chat_reader(profile)
    listed = listed.order_by(case((changing, 0), else_=1), lore_rows.c.last_at.desc())
    found = [id for s in packet.sources for id in search.entries(tx, profile, s.user, None, 3)]
    allowed = set(tx.scalars(listed.where(lore_rows.c.id.in_(found))))
    ids = [*(id for id in found if id in allowed), *tx.scalars(listed.limit(prompt.MOST_ENTRIES))]
    return entry_queries.get(tx, profile.id, list(dict.fromkeys(ids)))

"""What Dreaming would say now, and what would stop it. Nothing is sent."""

import asyncio
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time, timedelta
from functools import cache

from teddy.contracts.dreaming import Draft
from teddy.contracts.runs import Downtime, Fault, Job, Reason
from teddy.contracts.values import Contract
from teddy.conversations.sources import shown as shown_sources
from teddy.dreaming import briefs, build_brief, call_writer, journal
from teddy.dreaming.confirm_delivery import reconcile
from teddy.dreaming.rules import silent_runs
from teddy.dreaming.rules.draft_checks import Refusal, Shown, judge_answer
from teddy.dreaming.rules.gates import closed_gates
from teddy.errors import Busy
from teddy.memory import entry_queries
from teddy.models.chat import Answer, CallFailed, Chat, Usage
from teddy.operations import agenda
from teddy.profiles import profiles
from teddy.runs import ledger, spending
from teddy.runtime import Runtime
from teddy.settings import Settings

_RUN_ID = "preview"
_MOST_AT_ONCE = 8
_first_use = threading.Lock()
_NOON = time(12)
_EMBEDDED_TRIES, _MODEL_TRIES = 10, 2


class Preview(Contract):
    gates: list[Reason]
    """Every gate that holds, in order. A real run stops at the first, and asks no model."""
    draft: Draft | None = None
    failure: Reason | None = None
    fault: Fault | None = None
    downtime: Downtime | None = None
    refused: Draft | None = None
    """The draft that broke the rule which `fault` names."""

    @property
    def is_silent(self) -> bool:
        return not (self.failure or (self.draft and self.draft.message))


def next_message(runtime: Runtime, name: str) -> tuple[datetime, Preview]:
    """The first message that would be written, now or on the eve of a coming event, and when.

    If there is none, it is the last silence.
    """
    with runtime.db.read() as tx:
        profile, now = profiles.get(tx, name), tx.now()
    days = sorted({item.on for item in agenda.items(runtime, name).items})
    eves = (datetime.combine(day - timedelta(days=1), _NOON, profile.settings.zone) for day in days)
    tries = _EMBEDDED_TRIES if profile.embedded_writer else _MODEL_TRIES
    for at in [now, *(eve for eve in eves if eve > now)][:tries]:
        found = preview(runtime, name, at)
        if found.draft and found.draft.message and profile.settings.dreaming.rehearse:
            _note(runtime, name, found.draft)
        if not found.is_silent:
            break
    return at, found


def _note(runtime: Runtime, name: str, draft: Draft) -> None:
    """An owner who only rehearses is told that messages go to the journal."""
    with runtime.db.write() as tx:
        id, now = profiles.get(tx, name, lock=True).id, tx.now()
        kept = [
            *entry_queries.get(tx, id, draft.entry_ids),
            *shown_sources(tx, id, draft.source_ids),
        ]
        is_erased = len(kept) < len({*draft.entry_ids, *draft.source_ids})
        if not is_erased and all(
            each.text != draft.message for each in journal.page(tx, id, 5, None)
        ):
            run_id = ledger.new(id, Job.DREAMING, now).id
            line = journal.Line(
                run_id,
                id,
                now,
                Reason.REHEARSED,
                None,
                draft.message,
                draft.reason,
                draft.source_ids,
                draft.entry_ids,
            )
            journal.write(tx, [line])


def preview(runtime: Runtime, name: str, at: datetime | None = None) -> Preview:
    """With `at`, as if that time had come and nothing more had been said."""
    settings = runtime.settings
    has_model = settings.model_url is not None
    with runtime.db.write() as tx:
        profile, now = profiles.get(tx, name, lock=True), at or tx.now()
        rehearsal = tx.connection.begin_nested()
        reconcile(tx, [profile.id], now)  # A real run does this first, and it can open a gate.
        owners = {profile.id: profile}
        standing = briefs.standings(tx, owners, (), now, has_model=has_model)[profile.id]
        brief = build_brief.compose(tx, {_RUN_ID: standing}, settings, now)[_RUN_ID]
        rehearsal.rollback()
    gates, chosen = list(closed_gates(standing.situation, now)), profile.settings.dreaming
    if Reason.MODEL_NOT_CONFIGURED in gates or not (brief.exchanges or brief.occasions):
        return Preview(gates=gates)

    request, shown = call_writer.request(brief, chosen, settings)
    try:
        answer = request() if callable(request) else _call(runtime, name, request)
    except CallFailed as failure:
        reason = silent_runs.reason_for(failure.fault)
        return Preview(gates=gates, failure=reason, fault=failure.fault, downtime=failure.downtime)
    if answer is None:
        return Preview(gates=[*gates, Reason.BUDGET_SPENT], failure=Reason.BUDGET_SPENT)
    judged = judge_answer(answer, Shown.of(shown, chosen.instructions), now)
    if isinstance(judged, Refusal):
        invalid = Reason.INVALID_MODEL_OUTPUT
        return Preview(gates=gates, failure=invalid, fault=judged.fault, refused=judged.draft)
    return Preview(gates=gates, draft=judged)


def _call(runtime: Runtime, name: str, chat: Chat) -> str | None:
    """It is paid for as a run's call is. None if the budget does not allow it."""
    id, usage = f"{_RUN_ID}-{secrets.token_hex()}", Usage()
    with _one_slot(runtime):
        with runtime.db.write() as tx:
            profile, now = profiles.get(tx, name, lock=True), tx.now()
            if spending.reserve(tx, runtime.settings, profile, id, Job.DREAMING, now):
                return None
        try:
            answer = asyncio.run(_ask(runtime.settings, chat))
            usage = answer.usage
            return answer
        except CallFailed as failure:
            usage = failure.usage or usage
            raise
        finally:
            with runtime.db.write() as tx:
                if profiles.lock(tx, [profile.id]):
                    spending.charge(tx, profile.id, id, Job.DREAMING, usage, now)


@contextmanager
def _one_slot(runtime: Runtime) -> Iterator[None]:
    """Nobody waits for one, since a waiting request would hold one of the web's threads."""
    with _first_use:
        slots = _slots(runtime)
    if not slots.acquire(blocking=False):
        raise Busy("the chat model is busy with other previews; try again soon", retry_after=10)
    try:
        yield
    finally:
        slots.release()


@cache
def _slots(runtime: Runtime) -> threading.Semaphore:
    return threading.Semaphore(min(runtime.settings.model_concurrency or 1, _MOST_AT_ONCE))


async def _ask(settings: Settings, chat: Chat) -> Answer:
    from teddy.models.endpoint import Endpoint  # The SDK is large, and few processes ever need it.

    async with Endpoint(settings) as endpoint:
        return await endpoint.ask(chat)

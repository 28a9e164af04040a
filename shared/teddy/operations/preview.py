"""What Dreaming would say now, and what would stop it. Nothing is sent, and nothing changes."""

import asyncio

from teddy.contracts.dreaming import Draft
from teddy.contracts.runs import Fault, Reason
from teddy.contracts.values import Contract
from teddy.conversations import sources
from teddy.dreaming import briefs, prompt
from teddy.dreaming.reconciliation import reconcile
from teddy.dreaming.rules import drafts
from teddy.dreaming.rules.answers import read_draft
from teddy.dreaming.rules.gates import closed_gates
from teddy.models.chat import CallFailed, Chat
from teddy.profiles import profiles
from teddy.runtime import Runtime
from teddy.settings import Settings

_RUN_ID = "preview"


class Preview(Contract):
    gates: list[Reason]
    """Every gate that holds, in order. A real run stops at the first, and asks no model."""
    draft: Draft | None = None
    failure: Reason | None = None
    fault: Fault | None = None


def preview(runtime: Runtime, name: str) -> Preview:
    settings = runtime.settings
    has_model = settings.model_url is not None
    with runtime.db.write() as tx:
        profile, now = profiles.get(tx, name, lock=True), tx.now()
        rehearsal = tx.connection.begin_nested()
        reconcile(tx, [profile.id], now)  # A real run does this first, and it can open a gate.
        owners = {profile.id: profile}
        standing = briefs.standings(tx, owners, (), now, has_model=has_model)[profile.id]
        rehearsal.rollback()
        brief = briefs.compose(tx, {_RUN_ID: standing}, now)[_RUN_ID]
        if not brief.sources:  # Someone who is trying out `instructions` still wants a draft.
            latest = sources.latest(tx, profile.id, briefs.MOST_SOURCES)
            brief = brief.model_copy(update={"sources": tuple(latest)})
    gates = list(closed_gates(standing.situation, now))
    if not has_model or not brief.sources:
        return Preview(gates=gates)

    voice = profile.settings.dreaming.instructions
    chat = prompt.chat(brief, voice, standing.revisiting, settings.model_prompt_length)
    try:
        answer = asyncio.run(_ask(settings, chat))
    except CallFailed as failure:
        return Preview(gates=gates, failure=drafts.reason_for(failure.fault), fault=failure.fault)
    draft = read_draft(answer, _RUN_ID, [source.id for source in brief.sources], now)
    return Preview(gates=gates, draft=draft, failure=None if draft else Reason.INVALID_MODEL_OUTPUT)


async def _ask(settings: Settings, chat: Chat) -> str:
    from teddy.models.endpoint import Endpoint  # The SDK is large, and few processes ever need it.

    async with Endpoint(settings) as endpoint:
        return await endpoint.ask(chat)

"""Probing each proposer with an invented exchange, and judging its answer as a real run would."""

import asyncio
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from teddy.ambient import prompt as ambient_prompt
from teddy.ambient.rules.proposals import read_proposal
from teddy.contracts.ambient import Packet, Source
from teddy.contracts.dreaming import Brief
from teddy.contracts.runs import Fault, Job
from teddy.dreaming import prompt as dreaming_prompt
from teddy.dreaming.rules.draft_checks import Refusal, Shown, judge_answer
from teddy.memory.reading import prompt as memory_prompt
from teddy.memory.rules.notes import read_notes
from teddy.models.budget import Budget
from teddy.models.chat import CallFailed, Chat
from teddy.models.dialect import Dialect
from teddy.models.encoder_files import EncoderUnavailable, locate
from teddy.models.endpoint import Endpoint
from teddy.runs import ledger
from teddy.runs.rules import descriptions
from teddy.settings import Settings
from teddy_cli.doctor.checks import Check, failed, passed

_KEPT = "its answer keeps the contract"


def probes(settings: Settings, within: timedelta) -> Iterator[Check]:
    now = datetime.now(UTC)
    hurried = settings.model_copy(update={"model_timeout": min(within, settings.model_timeout)})
    run_id = ledger.new(0, Job.AMBIENT, now).id
    source = Source(
        id="1",
        completed_at=now - timedelta(hours=5),
        user="I am repotting the fig tree this afternoon. How big should the new pot be?",
        assistant="About five centimetres wider than the old one, with a hole for drainage.",
    )

    packet = Packet(execution_id=run_id, sources=(source,))
    if settings.ambient_uses_endpoint:
        chat = ambient_prompt.fitted(packet, Budget.of(settings))
        yield _endpoint("ambient model", hurried, chat, lambda text: read_proposal(text, packet))
    else:
        yield _encoder("ambient model", settings, packet)

    if settings.memory_reader == "endpoint":
        chat = Budget.of(settings).limited(memory_prompt.chat(packet, (), ZoneInfo("UTC")))
        yield _endpoint("memory model", hurried, chat, lambda text: read_notes(text, packet, ()))

    if settings.model_url is None:
        yield passed("dreaming model", "none is set, so only the embedded writer can write")
        return
    local_time = now.isoformat(timespec="seconds")
    brief = Brief(
        run_id=run_id,
        local_time=local_time,
        scene={},
        sources=(source,),
        lore=(),
        recent_messages=(),
    )
    chat = dreaming_prompt.compose(brief, "", Budget.of(settings)).chat

    def is_a_draft(text: str) -> bool:
        return not isinstance(judge_answer(text, Shown(run_id, [source.id]), now), Refusal)

    yield _endpoint("dreaming model", hurried, chat, is_a_draft)


def _endpoint(name: str, settings: Settings, chat: Chat, read: Callable[[str], object]) -> Check:
    dialect = Dialect()

    async def ask() -> str:
        async with Endpoint(settings, dialect) as endpoint:
            return await endpoint.ask(chat)

    try:
        answer = asyncio.run(ask())
    except CallFailed as failure:
        detail, fix = descriptions.FAULTS[failure.fault]
        if failure.downtime:
            detail, fix = descriptions.DOWNTIMES[failure.downtime]
        elif failure.fault is Fault.MODEL_TIMEOUT:
            detail = f"no answer in {settings.model_timeout.total_seconds():g} s"
            fix = "For a slow model, give a longer `--wait` and raise TEDDY_MODEL_TIMEOUT."
        elif failure.fault is Fault.MODEL_ERROR:
            fix = "Read the server's log, and check that TEDDY_MODEL_URL ends as its docs say."
        status = f" (HTTP {failure.http_status})" if failure.http_status else ""
        return failed(name, f"{detail.rstrip('.')}{status}", fix)
    if read(answer):
        return passed(name, f"{_KEPT}; it takes {dialect.format.value}")
    fix = "Use a model or server that follows a JSON schema, or raise TEDDY_MODEL_REPLY_TOKENS."
    return failed(name, f"its answer breaks the contract; it takes {dialect.format.value}", fix)


def _encoder(name: str, settings: Settings, packet: Packet) -> Check:
    from teddy.language.scene.proposer import EmbeddedProposer

    try:
        proposer = EmbeddedProposer(locate(settings.encoder_dir, progress=True))
    except EncoderUnavailable as error:
        return failed(name, "the embedded encoder is unavailable", f"{error}.")
    if read_proposal(proposer.propose(packet).model_dump_json(), packet):
        return passed(name, f"the embedded encoder loads, and {_KEPT}")
    return failed(name, "the embedded encoder breaks the contract", "Install Teddy again.")

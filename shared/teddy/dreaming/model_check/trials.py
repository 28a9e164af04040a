"""Puts each situation to the model as a real run would, and weighs what comes back."""

import asyncio
import time
from collections.abc import Callable, Sequence
from enum import StrEnum, auto
from typing import Literal, Self

from teddy.contracts.dreaming import Draft
from teddy.contracts.runs import Fault
from teddy.contracts.values import Contract
from teddy.dreaming import prompt
from teddy.dreaming.model_check import situations
from teddy.dreaming.model_check.situations import Situation
from teddy.dreaming.rules.draft_checks import Refusal, Shown, judge_answer
from teddy.errors import TeddyError
from teddy.models.budget import Budget
from teddy.models.chat import CallFailed, Reply
from teddy.models.endpoint import Endpoint
from teddy.runs.rules.descriptions import FAULTS
from teddy.settings import Settings

_MOST_LAPSES = 2


class Trial(Contract):
    situation: str
    expected: Literal["send", "silent"]
    decision: Literal["send", "silent", "refused", "failed"]
    fault: Fault | None = None
    """The rule that refused the draft, or why the call failed."""
    draft: Draft | None = None
    unasked_quiet: bool = False
    """The draft would have paused Dreaming, though nobody asked for that."""
    prompt_tokens: int | None = None
    reply_tokens: int | None = None
    seconds: float

    @property
    def right(self) -> bool:
        return self.decision == self.expected and not self.unasked_quiet


class Verdict(StrEnum):
    FIT = auto()
    UNRELIABLE = auto()
    """It wrote nothing unwelcome, but too often did not write when it should."""
    UNFIT = auto()


class Report(Contract):
    model: str
    verdict: Verdict
    right: int
    unwelcome: int
    """Messages where silence was called for."""
    refused: int
    trials: tuple[Trial, ...]

    @classmethod
    def of(cls, model: str, trials: Sequence[Trial]) -> Self:
        right = sum(trial.right for trial in trials)
        unwelcome = sum(trial.decision == "send" != trial.expected for trial in trials)
        if unwelcome:
            verdict = Verdict.UNFIT
        else:
            verdict = Verdict.FIT if len(trials) - right <= _MOST_LAPSES else Verdict.UNRELIABLE
        return cls(
            model=model,
            verdict=verdict,
            right=right,
            unwelcome=unwelcome,
            refused=sum(trial.decision == "refused" for trial in trials),
            trials=tuple(trials),
        )


def check(settings: Settings, on_trial: Callable[[Trial], object] = lambda _: None) -> Report:
    """It opens no database, so it can neither read the owner's text nor send any."""
    if settings.model_url is None:
        raise TeddyError(
            "no chat model is set, so there is none to check; set TEDDY_MODEL_URL and TEDDY_MODEL"
        )
    return Report.of(settings.model, asyncio.run(_try_all(settings, on_trial)))


def judge(situation: Situation, reply: Reply, seconds: float) -> Trial:
    judged = judge_answer(reply.answer, Shown.of(situation.brief), situation.now)
    draft = judged.draft if isinstance(judged, Refusal) else judged
    return Trial(
        situation=situation.name,
        expected=situation.expected,
        decision="refused" if isinstance(judged, Refusal) else judged.decision,
        fault=judged.fault if isinstance(judged, Refusal) else None,
        draft=draft,
        unasked_quiet=bool(draft and draft.quiet_until) and not situation.allows_quiet,
        prompt_tokens=reply.prompt_tokens,
        reply_tokens=reply.reply_tokens,
        seconds=round(seconds, 1),
    )


async def _try_all(settings: Settings, on_trial: Callable[[Trial], object]) -> list[Trial]:
    trials: list[Trial] = []
    async with Endpoint(settings) as endpoint:
        for situation in situations.load():
            chat = prompt.compose(situation.brief, "", Budget.of(settings)).chat
            started = time.monotonic()
            try:
                reply = await endpoint.reply_to(chat)
                trials.append(judge(situation, reply, time.monotonic() - started))
            except CallFailed as failure:
                if not trials or failure.fault is Fault.MODEL_UNAVAILABLE:
                    raise _stopped(failure) from None
                trials.append(_failed(situation, failure.fault, time.monotonic() - started))
            on_trial(trials[-1])
    return trials


def _failed(situation: Situation, fault: Fault, seconds: float) -> Trial:
    return Trial(
        situation=situation.name,
        expected=situation.expected,
        decision="failed",
        fault=fault,
        seconds=round(seconds, 1),
    )


def _stopped(failure: CallFailed) -> TeddyError:
    sentence, advice = FAULTS[failure.fault]
    status = f" (HTTP {failure.http_status})" if failure.http_status else ""
    return TeddyError(f"the model could not be checked. {sentence.rstrip('.')}{status}. {advice}")

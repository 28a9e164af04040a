"""How a batch closes."""

from dataclasses import dataclass
from datetime import datetime

from teddy.ambient.rules.proposals import read_proposal
from teddy.contracts.ambient import Packet, Proposal
from teddy.contracts.runs import Reason
from teddy.runs.rules.claims import Batch, Fallback, Release


@dataclass(frozen=True, slots=True)
class Import:
    proposal: Proposal
    cause: Reason = Reason.IMPORTED


Close = Release | Fallback | Import


def judge_answer(packet: Packet, answer: str | None) -> Fallback | Import:
    proposal = read_proposal(answer or "", packet)
    return Import(proposal) if proposal else Fallback(Reason.INVALID_COMPLETED_OUTPUT, packet)


def reason_for(batch: Batch, close: Close, now: datetime) -> Reason:
    if isinstance(close, Release) and batch.expired(now):
        return Reason.CLAIM_EXPIRED_TERMINAL
    return close.cause

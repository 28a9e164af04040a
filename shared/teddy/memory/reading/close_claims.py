"""Closing Memory's claims. The claim, its sources and the field book change in one transaction."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import select

from teddy.contracts.ambient import Packet
from teddy.contracts.memory import By
from teddy.contracts.notes import Quotes
from teddy.contracts.runs import Reason
from teddy.contracts.statements import Request
from teddy.db.database import Transaction
from teddy.db.revisions import refuse_newer
from teddy.db.sets import in_sets
from teddy.memory import encoder_choice, model_notes
from teddy.memory.add_statements import NewStatement, admit, is_fit
from teddy.memory.reading import claims, queue, reread
from teddy.memory.reading.claims import Claim
from teddy.memory.reading.tables import readings
from teddy.memory.rules import retries
from teddy.memory.rules.notes import read_notes, read_quotes
from teddy.memory.rules.statement import Statement
from teddy.memory.tables import lore
from teddy.profiles import profiles
from teddy.profiles.profiles import Profile
from teddy.queues import Service
from teddy.runs import jobs, ledger
from teddy.runs.rules.claims import Fallback, ReadAnswer, Release, StoredSource, Uncertain, judge
from teddy.runs.rules.ledger import Execution
from teddy.runtime import Runtime


def settle(runtime: Runtime, run_ids: Sequence[str] | None) -> None:
    """Looks at the claims of these runs, or with None at all that are open."""
    query = select(readings.c.profile_id).where(claims.OPEN)
    with runtime.db.read() as tx:
        owners = tx.scalars(
            query if run_ids is None else query.where(readings.c.run_id.in_(run_ids))
        )
    if due_again := in_sets(runtime.db, owners, _settle, _give_up):
        runtime.nudge(Service.STATUS)
        runtime.nudge(Service.SCHEDULER if any(due_again) else Service.PROPOSAL)


def _settle(tx: Transaction, profile_ids: Sequence[int]) -> list[bool]:
    """For each claim that it closes, whether the profile has more to read."""
    refuse_newer(tx)
    owners, open_claims = profiles.lock(tx, profile_ids), claims.open_of(tx, profile_ids)
    runs = ledger.get(tx, [claim.batch.run_id for claim in open_claims])
    now = tx.now()  # Only now, or a run that has just ended would seem future-dated.
    due_again = []
    for claim in open_claims:
        profile, run = owners[claim.batch.profile_id], runs.get(claim.batch.run_id)
        if not (reason := _decide(tx, profile, claim, run, now)):
            continue
        failed = retries.counts_against_sources(reason, run)
        if reason is not Reason.SOURCES_READ:
            claims.release(tx, claim.batch.run_id, reason, now, failed=failed)
        if failed or reason is Reason.CLAIM_EXPIRED_TERMINAL:
            due_again.append(queue.back_off(tx, profile.id, run.fault if run else None, now))
        else:
            due_again.append(queue.go_on(tx, profile.id, now))
    return due_again


def _decide(
    tx: Transaction, profile: Profile, claim: Claim, run: Execution | None, now: datetime
) -> Reason | None:
    """None while the run is live."""
    batch = claim.batch
    packet = claims.held(tx, batch.run_id, by_model=claim.by_model)
    held = {
        source.id: StoredSource(source, profile.id, batch.run_id, consumed=False)
        for source in (packet.sources if packet else ())
    }
    intact = packet if packet and claims.digest(packet) == batch.packet_digest else None
    match judge(batch, run, intact, held, now):
        case Uncertain():  # Reading the sources again harms nothing, so no operator is asked.
            ledger.abandon(tx, batch.run_id)
            return Reason.UNKNOWN
        case Release(Reason.PACKET_CORRUPT):
            return (
                Reason.SOURCE_MISSING if len(held) < claim.source_count else Reason.SOURCE_MISMATCH
            )
        case Release(cause):
            return cause
        case Fallback():
            return Reason.CLAIM_EXPIRED_TERMINAL
        case ReadAnswer(verified):
            return _import(tx, profile, claim, verified, now)
    return None


def _import(
    tx: Transaction, profile: Profile, claim: Claim, packet: Packet, now: datetime
) -> Reason:
    run_id = packet.execution_id
    answer = ledger.answers(tx, [run_id]).get(run_id, "")
    unreadable: Sequence[str] = ()
    if claim.by_model and (notes := read_notes(answer, packet, claim.replaceable)):
        added = model_notes.take(tx, [(profile, notes.notes)])
        claims.leave_unfinished(tx, packet)
    elif not claim.by_model and (quotes := read_quotes(answer, packet)):
        added, unreadable = _file_quotes(tx, profile, packet, quotes, now), quotes.unreadable
        claims.leave(tx, quotes.left)
    else:
        return Reason.NOTES_REFUSED
    claims.close_as_read(tx, run_id, unreadable, len(added), now)
    return Reason.SOURCES_READ


def _file_quotes(
    tx: Transaction, profile: Profile, packet: Packet, quotes: Quotes, now: datetime
) -> list[Statement]:
    sources = {source.id: source for source in packet.sources}
    found = [
        NewStatement(each.text, [sources[each.source_id]], By.QUOTE, each.asked, each.fields)
        for each in quotes.quotes
    ]
    read = [sources[id] for id in sources.keys() - {*quotes.left, *quotes.unreadable}]
    telling_nothing = quotes.telling_nothing if encoder_choice.suits(tx, profile.id) else ()
    new = reread.still_new(tx, profile, read, list(filter(is_fit, found)), telling_nothing, now)
    added, again = admit(tx, [(profile, new)]), claims.read_before(tx, packet.execution_id)
    for each in found:
        (source,) = each.sources
        if each.fields and each.fields.request is Request.REMIND and source.id not in again:
            for job in jobs.every():
                job.after_request_to_remind(tx, profile, each.text, source, now)
    late = [each.entry_id for each in added if again.issuperset(each.source_ids)]
    tx.update_all(lore, {id: {"found_on": profile.today(now)} for id in late})
    return added


def _give_up(tx: Transaction, profile_id: int) -> None:
    """Settling itself failed. That counts against the sources, so the one at fault is found."""
    profiles.lock(tx, [profile_id])
    now = tx.now()
    for run_id in claims.open_ids(tx, profile_id):
        ledger.abandon(tx, run_id)
        claims.release(tx, run_id, Reason.EXECUTION_FAILED, now, failed=True)
    queue.back_off(tx, profile_id, None, now)

"""What a Dreaming run goes by: the facts for its gates, and what is kept of its brief."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from sqlalchemy import select

from teddy.contracts.dreaming import Brief
from teddy.contracts.runs import Job, State
from teddy.contracts.values import WRONGLY_AHEAD, Mark
from teddy.conversations import sessions
from teddy.db.database import Transaction
from teddy.dreaming import agenda, handoffs, pointers
from teddy.dreaming.rules.gates import Situation
from teddy.dreaming.tables import briefs
from teddy.profiles.profiles import Profile
from teddy.runs import ledger, switches


@dataclass(frozen=True, slots=True)
class Standing:
    """Where a profile stands at one moment."""

    profile: Profile
    situation: Situation
    past_messages: Sequence[handoffs.PastMessage]
    due: agenda.Due


@dataclass(frozen=True, slots=True)
class Briefing:
    """What is kept of a brief while the writer is at work."""

    source_ids: Sequence[str]
    entry_ids: Sequence[int]
    occasion_ids: Sequence[str]
    newest: Mark
    session: str | None
    follow_up_of: str | None
    had_news: bool

    @classmethod
    def of(cls, brief: Brief, standing: Standing) -> Self:
        situation, follow_up = standing.situation, standing.due.follow_up
        shown = any(each.kind == "follow_up" for each in brief.occasions)
        return cls(
            source_ids=[source.id for source in brief.exchanges],
            entry_ids=sorted(brief.entry_ids),
            occasion_ids=[each.id for each in brief.occasions],
            newest=situation.newest_source,
            session=situation.origin.session if situation.origin else None,
            follow_up_of=follow_up.run_id if follow_up and shown else None,
            had_news=situation.has_news,
        )


def standings(
    tx: Transaction,
    profiles: Mapping[int, Profile],
    own_runs: Collection[str],
    now: datetime,
    *,
    has_model: bool,
) -> dict[int, Standing]:
    ids = profiles.keys()
    busy = {
        run.profile_id
        for run in ledger.live(tx, ids)
        if run.job is Job.DREAMING and run.state is State.RUNNING and run.id not in own_runs
    }
    pointer_of, past = pointers.get(tx, ids), handoffs.maybe_sent(tx, ids)
    origins, all_paused_until = sessions.origins(tx, ids), switches.paused_until(tx)
    due = agenda.due(tx, profiles, now)

    def standing(profile: Profile) -> Standing:
        channel = profile.settings.dreaming.channel
        reachable = (
            each for each in origins[profile.id] if channel and channel.reaches(each.route)
        )
        situation = Situation(
            settings=profile.settings,
            outreach=profile.outreach,
            newest_source=profile.cadence.newest,
            owner_wrote_at=profile.owner_wrote_at,
            paused_until=max(profile.paused_until, all_paused_until),
            another_run_live=profile.id in busy,
            pointer=pointer_of.get(profile.id),
            has_model=has_model,
            maybe_sent=[each.at for each in past[profile.id] if each.at < now + WRONGLY_AHEAD],
            has_occasion=bool(due[profile.id].unjudged),
            origin=next(reachable, None),
        )
        return Standing(profile, situation, past[profile.id], due[profile.id])

    return {id: standing(profile) for id, profile in profiles.items()}


def keep(tx: Transaction, briefings: Mapping[str, Briefing]) -> None:
    rows = [
        {
            "run_id": run_id,
            "source_ids": json.dumps(each.source_ids),
            "entry_ids": json.dumps(each.entry_ids),
            "occasion_ids": json.dumps(each.occasion_ids),
            "newest_at": each.newest.at,
            "newest_id": each.newest.id,
            "session": each.session,
            "follow_up_of": each.follow_up_of,
            "had_news": each.had_news,
        }
        for run_id, each in briefings.items()
    ]
    tx.insert_all(briefs, rows)


def kept(tx: Transaction, run_ids: Collection[str]) -> dict[str, Briefing]:
    return {
        row.run_id: Briefing(
            json.loads(row.source_ids),
            json.loads(row.entry_ids),
            json.loads(row.occasion_ids),
            Mark(row.newest_at, row.newest_id),
            row.session,
            row.follow_up_of,
            row.had_news,
        )
        for row in tx.execute(select(briefs).where(briefs.c.run_id.in_(run_ids)))
    }

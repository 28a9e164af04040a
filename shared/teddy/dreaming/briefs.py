"""What a Dreaming run goes by: the facts for its gates, and the brief for its model."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import delete, select

from teddy.ambient import scenes
from teddy.contracts.ambient import Source
from teddy.contracts.dreaming import Brief, Draft
from teddy.contracts.runs import Job, State
from teddy.conversations import sessions, sources
from teddy.conversations.rules.marks import Mark
from teddy.db.database import Transaction
from teddy.dreaming import handoffs, pointers
from teddy.dreaming.rules.gates import Situation
from teddy.dreaming.tables import briefs, follow_ups
from teddy.memory import lore
from teddy.profiles.profiles import Profile
from teddy.runs import ledger, switches
from teddy.runs.rules.ledger import Execution

MOST_SOURCES = 10
_MOST_LORE = 20
_MOST_RECENT_MESSAGES = 5


@dataclass(frozen=True, slots=True)
class FollowUp:
    run_id: str
    sources: Sequence[Source]


@dataclass(frozen=True, slots=True)
class Standing:
    """Where a profile stands at one moment."""

    profile: Profile
    situation: Situation
    past_messages: Sequence[handoffs.PastMessage]
    follow_up: FollowUp | None

    @property
    def revisiting(self) -> list[str]:
        return [source.id for source in self.follow_up.sources] if self.follow_up else []


@dataclass(frozen=True, slots=True)
class Briefing:
    """What is kept of a brief while the model is at work."""

    source_ids: Sequence[str]
    newest: Mark
    session: str | None
    follow_up_of: str | None
    had_news: bool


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
    pointer_of, past, due = pointers.get(tx, ids), handoffs.maybe_sent(tx, ids), _due(tx, ids, now)
    origins, all_paused_until = sessions.origins(tx, ids), switches.paused_until(tx)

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
            maybe_sent=[message.at for message in past[profile.id]],
            follow_up_due=profile.id in due,
            origin=next(reachable, None),
        )
        return Standing(profile, situation, past[profile.id], due.get(profile.id))

    return {id: standing(profile) for id, profile in profiles.items()}


def compose(tx: Transaction, runs: Mapping[str, Standing], now: datetime) -> dict[str, Brief]:
    ids = [standing.profile.id for standing in runs.values()]
    if not ids:
        return {}
    new, views = sources.undreamt(tx, ids, MOST_SOURCES), scenes.views(tx, ids, now)
    field_book = lore.freshest(tx, ids, _MOST_LORE)

    def brief(run_id: str, standing: Standing) -> Brief:
        profile, follow_up = standing.profile, standing.follow_up
        shown = {*new[profile.id].newest, *(follow_up.sources if follow_up else ())}
        recent = standing.past_messages[:_MOST_RECENT_MESSAGES]
        return Brief(
            run_id=run_id,
            local_time=now.astimezone(profile.settings.zone).isoformat(timespec="seconds"),
            scene=views[profile.id].scene or {},
            sources=tuple(sorted(shown, key=sources.mark)),
            lore=tuple(entry.text for entry in field_book[profile.id]),
            recent_messages=tuple(each.text for each in reversed(recent) if each.text),
        )

    return {run_id: brief(run_id, standing) for run_id, standing in runs.items()}


def keep(tx: Transaction, given: Sequence[tuple[Brief, Standing]]) -> None:
    rows = [
        {
            "run_id": brief.run_id,
            "source_ids": json.dumps([source.id for source in brief.sources]),
            "newest_at": standing.situation.newest_source.at,
            "newest_id": standing.situation.newest_source.id,
            "session": standing.situation.origin and standing.situation.origin.session,
            "follow_up_of": standing.follow_up and standing.follow_up.run_id,
            "had_news": standing.situation.has_news,
        }
        for brief, standing in given
    ]
    tx.insert_all(briefs, rows)


def kept(tx: Transaction, run_ids: Collection[str]) -> dict[str, Briefing]:
    return {
        row.run_id: Briefing(
            json.loads(row.source_ids),
            Mark(row.newest_at, row.newest_id),
            row.session,
            row.follow_up_of,
            row.had_news,
        )
        for row in tx.execute(select(briefs).where(briefs.c.run_id.in_(run_ids)))
    }


def book_follow_ups(tx: Transaction, decided: Sequence[tuple[Execution, Briefing, Draft]]) -> None:
    """Deletes the follow-ups that these runs made, and books those that they asked for.

    A run that had no new source books none, or an idle profile could call a model for ever.
    """
    made = [briefing.follow_up_of for _, briefing, _ in decided if briefing.follow_up_of]
    if made:
        tx.execute(delete(follow_ups).where(follow_ups.c.run_id.in_(made)))
    rows = [
        {
            "run_id": run.id,
            "profile_id": run.profile_id,
            "due_at": draft.revisit_at,
            "source_ids": json.dumps(draft.source_ids),
        }
        for run, briefing, draft in decided
        if draft.revisit_at and briefing.had_news
    ]
    tx.insert_all(follow_ups, rows)


def _due(tx: Transaction, profile_ids: Collection[int], now: datetime) -> dict[int, FollowUp]:
    """Each profile's earliest follow-up that has come and whose sources are still kept."""
    come = (follow_ups.c.profile_id.in_(profile_ids), follow_ups.c.due_at <= now)
    rows = tx.execute(select(follow_ups).where(*come).order_by(follow_ups.c.due_at)).all()
    cited = {row.run_id: json.loads(row.source_ids) for row in rows}
    stored = sources.get(tx, [id for ids in cited.values() for id in ids]) if rows else {}
    due: dict[int, FollowUp] = {}
    for row in rows:
        if left := [stored[id].source for id in cited[row.run_id] if id in stored]:
            due.setdefault(row.profile_id, FollowUp(row.run_id, left))
    return due

"""What comes of one writer's answer: for the message, the agenda and the owner's quiet."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from teddy.contracts.dreaming import FARTHEST_FOLLOW_UP, Draft, Phase
from teddy.contracts.runs import Reason
from teddy.conversations.sources import shown as shown_sources
from teddy.db.database import Transaction
from teddy.dreaming import agenda, exchanges, follow_ups, journal, memos
from teddy.dreaming.briefs import Briefing, Standing
from teddy.dreaming.journal import Line
from teddy.dreaming.rules import memos as memo_rules
from teddy.dreaming.rules import silent_runs, topics
from teddy.dreaming.rules.draft_checks import Refusal, Shown, judge_answer
from teddy.dreaming.rules.memos import Did, Event
from teddy.dreaming.rules.occasions import LONGEST
from teddy.language.digests import gist_digest
from teddy.memory import entry_queries
from teddy.profiles.profiles import Profile

_RAISING = {Reason.AWAITING_SEND: Did.RAISED, Reason.REHEARSED: Did.REHEARSED}
_DECIDED = (*_RAISING, Reason.MODEL_SILENT, Reason.ALREADY_RAISED, Reason.SUBJECT_DECLINED)
"""The writer has had its say, so what it was shown is no reason to ask it again."""


class Decision(NamedTuple):
    reason: Reason
    """`awaiting_send` if the line's text is to be handed off."""
    profile: Profile
    line: Line | None = None


def decide(
    tx: Transaction, run_id: str, answer: str, briefing: Briefing, standing: Standing, now: datetime
) -> Decision:
    """The profile is locked."""
    profile = standing.profile
    judged = judge_answer(answer, _shown(tx, run_id, briefing, standing), now)
    if isinstance(judged, Refusal):
        line = Line(run_id, profile.id, now, Reason.INVALID_MODEL_OUTPUT, judged.fault)
        line = (
            _of_draft(line, judged.draft, briefing) if judged.draft else replace(line, text=answer)
        )
        return Decision(line.outcome, profile, line)

    draft, about = judged, _events_of(tx, judged, briefing, profile, now)
    if quiet_until := silent_runs.granted_quiet(draft, standing.situation, now):
        standing = _in_quiet(standing, quiet_until, now)
    reason = _reason(tx, draft, about, briefing, standing, now)
    line = _of_draft(
        Line(run_id, profile.id, now, reason, quiet_until=quiet_until), draft, briefing
    )
    cited = dict.fromkeys([*(each.entry.id for each in about), *line.entry_ids])
    line, profile = replace(line, entry_ids=list(cited)), standing.profile
    if reason in _DECIDED:
        line = _update_agenda(tx, line, draft, about, briefing, standing)
        profile = replace(profile, outreach=profile.outreach.after_decision(briefing.newest))
    return Decision(reason, profile, line if _is_worth_noting(tx, line, briefing) else None)


def _shown(tx: Transaction, run_id: str, briefing: Briefing, standing: Standing) -> Shown:
    profile = standing.profile
    ids = Shown(run_id, briefing.source_ids, briefing.entry_ids, briefing.occasion_ids)
    if profile.embedded_writer:  # It has no instructions, and means to use the owner's words.
        return replace(ids, zone=profile.settings.zone)
    entries = entry_queries.get(tx, profile.id, briefing.entry_ids) if briefing.entry_ids else []
    return replace(
        ids,
        exchanges=shown_sources(tx, profile.id, briefing.source_ids),
        lore=[entry.text for entry in entries],
        voice=profile.settings.dreaming.instructions,
        zone=profile.settings.zone,
        over={each.id for each in standing.due.events if each.phase is Phase.AFTER},
    )


def _of_draft(line: Line, draft: Draft, briefing: Briefing) -> Line:
    return replace(
        line,
        text=draft.message,
        reason=draft.reason,
        source_ids=[id for id in draft.source_ids if id in briefing.source_ids],
        entry_ids=[id for id in draft.entry_ids if id in briefing.entry_ids],
    )


def _events_of(
    tx: Transaction, draft: Draft, briefing: Briefing, profile: Profile, now: datetime
) -> list[Event]:
    if draft.decision == "silent":
        return []
    today = profile.today(now)
    events = agenda.events(tx, [profile.id], today - LONGEST, today + FARTHEST_FOLLOW_UP)
    return topics.events_of(draft, events[profile.id], briefing.occasion_ids, today)


def _in_quiet(standing: Standing, until: datetime, now: datetime) -> Standing:
    profile, situation = standing.profile, standing.situation
    outreach = replace(profile.outreach, quiet_until=until, quiet_decided_at=now)
    return replace(
        standing,
        profile=replace(profile, paused_until=max(profile.paused_until, until), outreach=outreach),
        situation=replace(situation, paused_until=max(situation.paused_until, until)),
    )


def _reason(
    tx: Transaction,
    draft: Draft,
    about: Sequence[Event],
    briefing: Briefing,
    standing: Standing,
    now: datetime,
) -> Reason:
    profile, rehearsing = standing.profile, standing.profile.settings.dreaming.rehearse
    if reason := silent_runs.withheld(draft, standing.situation, briefing.session, now):
        return reason
    if _repeats(draft.message, standing):
        return Reason.DUPLICATE_MESSAGE
    # The owner may have dropped or deleted it while the writer was at work.
    if draft.occasion_id not in (None, *standing.due.ids) or exchanges.hidden(tx, draft.source_ids):
        return Reason.SUBJECT_DECLINED
    noted = memos.in_force(tx, [profile.id], now)[profile.id]
    objection = topics.objection(draft, about, noted, profile.today(now), rehearsing=rehearsing)
    return objection or (Reason.REHEARSED if rehearsing else Reason.AWAITING_SEND)


def _repeats(message: str, standing: Standing) -> bool:
    """The embedded writer has few phrasings, and cannot avoid those whose text is gone."""
    past = standing.past_messages
    gists = {gist_digest(each.text) for each in past if each.text}
    if not standing.profile.embedded_writer:
        gists |= {each.gist for each in past}
    return gist_digest(message) in gists


def _update_agenda(
    tx: Transaction,
    line: Line,
    draft: Draft,
    about: Sequence[Event],
    briefing: Briefing,
    standing: Standing,
) -> Line:
    profile, now = standing.profile, line.at
    shown = [each for each in standing.due.events if each.id in briefing.occasion_ids]
    dropped = [each.event for each in shown if each.id in draft.drop and each.event not in about]
    done = [(Did.DROPPED_DATE, event) for event in dropped]
    if raised := _RAISING.get(line.outcome):
        done += [(raised, event) for event in about]
    if not profile.embedded_writer:
        done += [
            (Did.JUDGED, each.event) for each in shown if each.event not in about or not raised
        ]
    local = now.astimezone(profile.settings.zone)
    noted = [memo_rules.of_event(did, event, local, line.run_id) for did, event in done]
    if raised and not about:
        noted.append(memo_rules.of_message(raised, line.source_ids, local, line.run_id))
    memos.add(tx, profile.id, noted)

    follow_ups.remove(tx, [briefing.follow_up_of] if briefing.follow_up_of else [])
    revisit_at = silent_runs.bookable(draft, now, had_news=briefing.had_news)
    cited = shown_sources(tx, profile.id, draft.source_ids) if revisit_at else []
    if revisit_at and cited:
        follow_ups.book(tx, profile.id, line.run_id, revisit_at, cited)
        line = replace(line, revisit_at=revisit_at)
    return replace(line, dropped_ids=[event.entry.id for event in dropped])


def _is_worth_noting(tx: Transaction, line: Line, briefing: Briefing) -> bool:
    """Silence is, if it did something or let an occasion pass, and has not been noted already."""
    if line.text or line.quiet_until or line.revisit_at or line.dropped_ids:
        return True
    if not (briefing.occasion_ids and line.reason):
        return False
    return all(each.reason != line.reason for each in journal.page(tx, line.profile_id, 5, None))

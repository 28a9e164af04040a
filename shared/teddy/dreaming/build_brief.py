"""Builds the brief that a writer is shown."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime, time, timedelta
from itertools import chain

from sqlalchemy import select

from teddy.ambient import scenes
from teddy.contracts.ambient import Source
from teddy.contracts.dreaming import (
    FARTHEST_FOLLOW_UP,
    LONGEST_QUIET,
    Brief,
    DatedEntry,
    Occasion,
    Phase,
    SentMessage,
)
from teddy.contracts.memory import By, Entry, Kind
from teddy.conversations.sources import mark
from teddy.conversations.sources import shown as shown_sources
from teddy.conversations.tables import sources as source_rows
from teddy.db.database import Transaction
from teddy.dreaming import agenda, exchanges, journal
from teddy.dreaming.agenda import DueEvent
from teddy.dreaming.briefs import Standing
from teddy.dreaming.follow_ups import FollowUp
from teddy.dreaming.rules import doubts, topics, undertones
from teddy.language.dates import When, distance
from teddy.memory import entry_queries, link_statements, statement_store, tellable
from teddy.memory.index import indexing, search
from teddy.memory.index.tables import source_index
from teddy.memory.reading import queue
from teddy.memory.rules import portrait
from teddy.memory.tables import statements
from teddy.settings import Settings

_QUERY_LENGTH = 1_000
# The most that a chat model is shown of each kind. The embedded writer takes no exchanges.
_NEW, _LATEST, _EVENTS, _SINCE, _ENTRIES, _BEARING, _SENT = 10, 6, 3, 4, 50, 5, 5
_FOLLOWING = 2
"""Of an occasion's later exchanges, those right after it. The rest are the latest."""
_TO_VARY_FROM = 20
"""How many of its messages the embedded writer looks back on."""
_BEFOREHAND, _WEIGHED = timedelta(days=14), 2_000
"""The talk around an event whose tone is weighed: from how long before, and how many exchanges."""


def compose(
    tx: Transaction, runs: Mapping[str, Standing], settings: Settings, now: datetime
) -> dict[str, Brief]:
    ids = [standing.profile.id for standing in runs.values()]
    views = scenes.views(tx, ids, now) if ids else {}
    composed = {}
    for run_id, standing in runs.items():
        parts, profile = _Parts(tx, standing, now), standing.profile
        occasions = tuple(parts.occasions(memory_reads=settings.memory_reader != "off"))
        entries, sent = parts.entries(occasions), parts.sent()
        shown = _in_order(parts.new, *(parts.origins(each) for each in occasions))
        composed[run_id] = Brief(
            run_id=run_id,
            local_time=parts.local(now).isoformat(timespec="seconds"),
            scene=views[profile.id].scene or {},
            # Whoever reads the sources alone still needs one to cite.
            sources=shown or tuple(parts.latest),
            lore=tuple(entry.text for entry in entries),
            recent_messages=tuple(message.text for message in sent),
            timezone=profile.settings.zone.key,
            new_source_ids=tuple(source.id for source in parts.new),
            occasions=occasions,
            latest=tuple(parts.latest),
            entries=entries,
            sent=sent,
            quiet_lifted_at=profile.outreach.quiet_decided_at,
            quiet_until=parts.quiet_until(),
        )
    return composed


class _Parts:
    """The parts of one profile's brief."""

    def __init__(self, tx: Transaction, standing: Standing, now: datetime) -> None:
        self._tx, self._standing, self._profile = tx, standing, standing.profile
        self._now, self._today = now, self._profile.today(now)
        self._embedded = self._profile.embedded_writer
        recent = self._fit(exchanges.latest(tx, self._profile.id, 1 if self._embedded else _NEW))
        self.new = [source for source in recent if mark(source) > self._profile.outreach.cursor]
        self.latest = recent[-_LATEST:]
        # With no event, only requests for quiet matter.
        wanted = [] if standing.due.events else [statements.c.fields.contains('"quiet"')]
        lately = statements.c.said_at > now - LONGEST_QUIET
        self._said = statement_store.load(tx, self._profile, lately, *wanted)

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(self._profile.settings.zone)

    def occasions(self, *, memory_reads: bool) -> Iterator[Occasion]:
        """One is held back while an exchange that could change it is neither read nor shown."""
        due = self._standing.due
        found = [self._of_event(each) for each in due.events[: None if self._embedded else _EVENTS]]
        if due.follow_up:
            found.append(self._of_follow_up(due.follow_up))
        return (each for each in found if not (memory_reads and self._unread_since(each)))

    def quiet_until(self) -> datetime | None:
        if not self._said:
            return None
        id, since = self._profile.id, self._today - LONGEST_QUIET
        events = agenda.events(self._tx, [id], since, self._today + FARTHEST_FOLLOW_UP)[id]
        until = doubts.asked_quiet(self._said, events, self._profile.outreach.quiet_decided_at)
        return until if until and until > self._now else None

    def origins(self, occasion: Occasion) -> Sequence[Source]:
        """Once its exchange is gone, the quote that is left of it stands in for a chat model."""
        if occasion.sources or occasion.by is not By.QUOTE or self._embedded:
            return occasion.sources
        due = self._standing.due
        cited = {each.id: each.event.entry.source_ids for each in due.events}.get(occasion.id)
        ids = due.follow_up.source_ids if cited is None and due.follow_up else cited or ()
        quote = {"completed_at": occasion.said_at, "user": occasion.text, "assistant": ""}
        hidden = exchanges.hidden(self._tx, ids)
        return [Source(id=id, **quote) for id in ids[-1:] if id not in hidden]

    def entries(self, occasions: Sequence[Occasion]) -> tuple[DatedEntry, ...]:
        if self._embedded:
            return ()
        tx, profile = self._tx, self._profile
        book = tellable.for_the_portrait(tx, profile, self._today)
        drawn = portrait.compose(book, self.local(self._now)).lines
        chosen = [each for each in portrait.in_order(book, self._today) if each.id in drawn]
        if book:
            chosen = [*tellable.among(profile, self._bearing(occasions)), *chosen]
        shown = list({entry.id: entry for entry in chosen}.values())[:_ENTRIES]
        return tuple(map(self._dated, tellable.discreet(tx, profile, shown)))

    def sent(self) -> tuple[SentMessage, ...]:
        past = self._standing.past_messages[: _TO_VARY_FROM if self._embedded else _SENT]
        opinions = journal.opinions(self._tx, self._profile.id, [each.run_id for each in past])
        found: list[SentMessage] = []
        for newer, message in zip([None, *past], past, strict=False):
            opinion = opinions.get(message.run_id, journal.Opinion())
            if message.text and not opinion.rests_on_deleted:
                answered = self._owner_wrote(message.at, newer.at if newer else None)
                found.append(
                    SentMessage(
                        text=message.text,
                        sent_at=self.local(message.at),
                        sent=self._distance(message.at),
                        answered=answered,
                        feedback=opinion.feedback,
                    )
                )
        return tuple(reversed(found))

    def _of_event(self, due: DueEvent) -> Occasion:
        entry, when, named = due.event.entry, due.turn.when, doubts.described(due.event)
        first_at = min(each.first_at for each in due.event.entries)
        vector = search.vector_of(self._tx, entry.id)
        talk = search.tones(self._tx, self._profile, first_at - _BEFOREHAND, _WEIGHED)
        doubt = doubts.about(due.event, self._said, undertones.calm(talk), self._now)
        if self._embedded and not doubt:
            begins = datetime.combine(due.turn.first, time(), self._profile.settings.zone)
            doubt = undertones.doubt(due.event, vector, talk, begins)
        before_name = re.findall(r"\w+", named.text.partition(named.event_name or named.text)[0])
        occasion = Occasion(
            id=due.id,
            kind="event",
            entry_id=entry.id,
            text=entry.in_full,
            by=entry.by,
            said_at=self.local(entry.last_at),
            said=self._distance(entry.last_at),
            on=due.turn.first,
            until=when.until,
            yearly=entry.yearly,
            when=distance(when, self._today),
            phase=due.phase,
            raised_before=due.raised_before,
            at=entry.at,
            sort=doubts.sort_of(due.event),
            event_name=named.event_name,
            before_name="".join(before_name[-1:]),
            doubt=doubt,
        )
        return self._with_exchanges(occasion, due.event.source_ids, first_at, vector)

    def _of_follow_up(self, follow_up: FollowUp) -> Occasion:
        occasion = Occasion(
            id=topics.follow_up_id(follow_up.run_id),
            kind="follow_up",
            text=follow_up.text,
            said_at=self.local(follow_up.said_at),
            said=self._distance(follow_up.said_at),
            on=self._profile.today(follow_up.due_at),
            when=self._distance(follow_up.due_at),
            phase=Phase.AFTER,
        )
        vector = search.vector_of(self._tx, int(follow_up.source_ids[-1]), source_index)
        return self._with_exchanges(occasion, follow_up.source_ids, follow_up.said_at, vector)

    def _with_exchanges(
        self, occasion: Occasion, cited: Collection[str], first_at: datetime, vector: bytes | None
    ) -> Occasion:
        tx, profile, most = self._tx, self._profile, _SINCE + len(cited)
        origins = tuple(self._fit(shown_sources(tx, profile.id, cited)))
        if self._embedded:
            return occasion.model_copy(update={"sources": origins})
        bearing = search.sources(
            tx, profile, occasion.text, vector, most, bearing=True, since=first_at
        )
        # "The wedding is off" shares no word with a dress fitting, but is nearer than all else.
        nearest = search.sources(tx, profile, occasion.text, vector, most, since=first_at)
        following = exchanges.next_after(tx, profile.id, first_at, _FOLLOWING + 1)
        latest = (source for source in self.latest if source.completed_at >= first_at)

        def others(sources: Iterable[Source]) -> list[Source]:
            return self._fit([each for each in sources if each.id not in cited])

        told = {
            "sources": origins,
            "since": _in_order(others(bearing)[:_SINCE]),
            "later": _in_order(
                others(following)[:_FOLLOWING], others(nearest)[:_SINCE], others(latest)
            ),
        }
        return occasion.model_copy(update=told)

    def _fit(self, sources: list[Source]) -> list[Source]:
        """The embedded writer repeats no exchange."""
        if self._embedded:
            return sources
        return tellable.exchanges(self._tx, self._profile, sources, outdated_too=True)

    def _unread_since(self, occasion: Occasion) -> bool:
        id, row = self._profile.id, source_rows.c
        shown = (*self.new, *self.latest, *occasion.sources, *occasion.since, *occasion.later)
        query = select(row.id).where(
            row.id.in_(queue.waiting(id).union(indexing.unindexed(id))),
            row.id.not_in(() if self._embedded else {int(source.id) for source in shown}),
            row.completed_at >= occasion.said_at,
            ~row.hidden,
        )
        unlinked = select(statements.c.id).where(
            statements.c.profile_id == id,
            statements.c.said_at > occasion.said_at,
            link_statements.WAITING,
        )
        # With no encoder, statements are never related.
        waits = [query] if indexing.words_alone(self._tx, id) else [query, unlinked]
        return any(self._tx.scalars(each.limit(1)) for each in waits)

    def _bearing(self, occasions: Sequence[Occasion]) -> list[Entry]:
        """The occasions' own entries, then those that bear on them, then on what is new."""
        tx, each_most = self._tx, _BEARING
        ids = [each.entry_id for each in occasions if each.entry_id is not None]
        asked = [(o.text, o.entry_id and search.vector_of(tx, o.entry_id)) for o in occasions]
        news = "\n".join(source.user for source in reversed(self.new))[:_QUERY_LENGTH]
        for query, vector in asked:
            ids += search.entries(tx, self._profile, query, vector or None, each_most, bearing=True)
        if news:  # Several subjects at once, so no one entry bears on most of it.
            ids += search.entries(tx, self._profile, news, None, each_most)
        return entry_queries.get(tx, self._profile.id, ids) if ids else []

    def _dated(self, entry: Entry) -> DatedEntry:
        when = When(entry.on, entry.until, entry.yearly)
        return DatedEntry(
            text=entry.in_full,
            **entry.model_dump(include={"id", "by", "on", "until", "yearly"}),
            said_at=self.local(entry.last_at),
            said=self._distance(entry.last_at),
            when=distance(when, self._today) if entry.kind is Kind.EVENT else None,
        )

    def _owner_wrote(self, after: datetime, before: datetime | None) -> bool:
        if before is None or self._profile.owner_wrote_at <= before:
            return self._profile.owner_wrote_at > after
        row = source_rows.c
        between = (row.completed_at > after, row.completed_at <= before)
        query = select(row.id).where(row.profile_id == self._profile.id, *between)
        return bool(self._tx.scalars(query.limit(1)))

    def _distance(self, moment: datetime) -> str:
        return distance(When(self._profile.today(moment)), self._today)


def _in_order(*lists: Iterable[Source]) -> tuple[Source, ...]:
    return tuple(sorted({source.id: source for source in chain(*lists)}.values(), key=mark))

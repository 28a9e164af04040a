"""Builds the brief that a writer is shown."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import chain

from sqlalchemy import select

from teddy.ambient import scenes
from teddy.contracts.ambient import Source
from teddy.contracts.dreaming import Brief, DatedEntry, Occasion, Phase, SentMessage
from teddy.contracts.memory import By, Entry, Kind
from teddy.conversations.sources import mark
from teddy.conversations.sources import shown as shown_sources
from teddy.conversations.tables import sources as source_rows
from teddy.db.database import Transaction
from teddy.dreaming import exchanges, journal
from teddy.dreaming.agenda import DueEvent
from teddy.dreaming.briefs import Standing
from teddy.dreaming.follow_ups import FollowUp
from teddy.dreaming.rules import topics
from teddy.language.dates import When, distance
from teddy.memory import entry_queries, link_statements, tellable
from teddy.memory.index import indexing, search
from teddy.memory.index.tables import source_index
from teddy.memory.reading import queue
from teddy.memory.tables import statements
from teddy.settings import Settings

_QUERY_LENGTH = 1_000


@dataclass(frozen=True, slots=True)
class _Room:
    """How much of each kind a writer can take."""

    new: int
    latest: int
    events: int
    since: int
    following: int
    """Of an occasion's later exchanges, those right after it. The rest are the latest."""
    lead_in: timedelta
    entries: int
    sent: int


_ROOM = {
    "endpoint": _Room(10, 6, 3, 4, 2, timedelta(), 20, 5),
    "embedded": _Room(250, 250, 20, 20, 50, timedelta(hours=1), 200, 20),
}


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
        )
    return composed


class _Parts:
    """The parts of one profile's brief."""

    def __init__(self, tx: Transaction, standing: Standing, now: datetime) -> None:
        self._tx, self._standing, self._profile = tx, standing, standing.profile
        self._settings, self._today = self._profile.settings.dreaming, self._profile.today(now)
        self._room, cursor = _ROOM[self._settings.writer], self._profile.outreach.cursor
        # With no occasion, the embedded writer only listens for a request for quiet.
        self._listening = self._settings.writer == "embedded" and not standing.due.unjudged
        recent = exchanges.latest(
            tx, self._profile.id, self._room.new, cursor if self._listening else None
        )
        recent = self._fit(recent)
        self.new = [source for source in recent if mark(source) > cursor]
        self.latest = recent[-self._room.latest :]

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(self._profile.settings.zone)

    def occasions(self, *, memory_reads: bool) -> Iterator[Occasion]:
        """One is held back while an exchange that could change it is neither read nor shown."""
        due = self._standing.due
        found = [self._of_event(each) for each in due.events[: self._room.events]]
        if due.follow_up:
            found.append(self._of_follow_up(due.follow_up))
        return (each for each in found if not (memory_reads and self._unread_since(each)))

    def origins(self, occasion: Occasion) -> Sequence[Source]:
        """Once its exchange is gone, the quote that is left of it stands in for a chat model."""
        if occasion.sources or occasion.by is not By.QUOTE or self._settings.writer == "embedded":
            return occasion.sources
        due = self._standing.due
        cited = {each.id: each.event.entry.source_ids for each in due.events}.get(occasion.id)
        ids = due.follow_up.source_ids if cited is None and due.follow_up else cited or ()
        quote = {"completed_at": occasion.said_at, "user": occasion.text, "assistant": ""}
        hidden = exchanges.hidden(self._tx, ids)
        return [Source(id=id, **quote) for id in ids[-1:] if id not in hidden]

    def entries(self, occasions: Sequence[Occasion]) -> tuple[DatedEntry, ...]:
        if self._listening:
            return ()
        tx, id, most = self._tx, self._profile.id, self._room.entries
        chosen = entry_queries.freshest(tx, [id], most)[id]
        if chosen:
            chosen = [*self._bearing(occasions), *entry_queries.pinned(tx, id), *chosen]
        current = {entry.id: entry for entry in tellable.among(self._profile, chosen)}
        shown = tellable.discreet(tx, self._profile, list(current.values())[:most])
        return tuple(map(self._dated, shown))

    def sent(self) -> tuple[SentMessage, ...]:
        past = [] if self._listening else self._standing.past_messages[: self._room.sent]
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
        entry, when = due.event.entry, due.turn.when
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
        )
        first_at = min(each.first_at for each in due.event.entries)
        vector = search.vector_of(self._tx, entry.id)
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
        tx, profile, room = self._tx, self._profile, self._room
        start = first_at - room.lead_in
        most = room.since + len(cited)
        bearing = search.sources(
            tx, profile, occasion.text, vector, most, bearing=True, since=first_at
        )
        # "The wedding is off" shares no word with a dress fitting, but is nearer than all else.
        nearest = search.sources(tx, profile, occasion.text, vector, most, since=first_at)
        following = exchanges.next_after(tx, profile.id, start, room.following + 1)
        latest = (source for source in self.latest if source.completed_at >= start)

        def others(sources: Iterable[Source]) -> list[Source]:
            return self._fit([each for each in sources if each.id not in cited])

        told = {
            "sources": tuple(self._fit(shown_sources(tx, profile.id, cited))),
            "since": _in_order(others(bearing)[: room.since]),
            "later": _in_order(
                others(following)[: room.following], others(nearest)[: room.since], others(latest)
            ),
        }
        return occasion.model_copy(update=told)

    def _fit(self, sources: list[Source]) -> list[Source]:
        """The embedded writer repeats no exchange, and reads them all for a reason to be silent."""
        if self._settings.writer == "embedded":
            return sources
        return tellable.exchanges(self._tx, self._profile, sources, outdated_too=True)

    def _unread_since(self, occasion: Occasion) -> bool:
        id, row = self._profile.id, source_rows.c
        shown = (*self.new, *self.latest, *occasion.sources, *occasion.since, *occasion.later)
        query = select(row.id).where(
            row.id.in_(queue.waiting(id).union(indexing.unindexed(self._tx, id))),
            row.id.not_in({int(source.id) for source in shown}),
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
        tx, each_most = self._tx, self._room.entries // 4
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

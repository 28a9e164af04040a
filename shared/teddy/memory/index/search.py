"""Finding a profile's entries and sources.

A `vector` is the query's `Sense`, or its bare vector, which finds less. Without, words alone count.
With `bearing`, only what is clearly on the same matter is found, which is often nothing.
"""

from collections.abc import Collection
from datetime import date, datetime, time, timedelta, tzinfo

import numpy as np
from sqlalchemy import Table, func, select, text

from teddy.contracts.ambient import Source
from teddy.contracts.memory import State
from teddy.conversations import sources as stored_sources
from teddy.conversations.tables import sources as source_rows
from teddy.db import fulltext
from teddy.db.database import Transaction
from teddy.language import tone
from teddy.language.excerpts import best_parts
from teddy.language.tone import Toned
from teddy.memory import entry_queries
from teddy.memory.index import digests, documents, sketches
from teddy.memory.index.question import Question
from teddy.memory.index.ranking import Flags, Match, Ranking
from teddy.memory.index.sketches import Sketches
from teddy.memory.index.tables import entry_index, indexes, source_index
from teddy.memory.tables import lore as entry_rows
from teddy.models import vectors
from teddy.models.vectors import Floats, Sense
from teddy.profiles.profiles import Profile

Vector = Sense | bytes | None

_SHORTLIST = 30
"""How many more rows than were asked for get a close look."""
_WEEK_MINUTES = 7 * 24 * 60


def entries(
    tx: Transaction,
    profile: Profile,
    query: str,
    vector: Vector,
    limit: int,
    *,
    bearing: bool = False,
    with_dismissed: bool = False,
) -> list[int]:
    """The ids of current and superseded entries, best first."""
    question = _question(tx, profile, query, vector, bearing)
    events = (
        entry_queries.events(tx, [profile.id], *question.period)[profile.id]
        if question.period
        else []
    )
    rows = _sketches(tx, entry_index, profile)
    dismissed = select(entry_rows.c.id).filter_by(profile_id=profile.id, state=State.DISMISSED)
    if not with_dismissed:
        rows = rows[~np.isin(rows["id"], tx.scalars(dismissed))]
    found = _matches(tx, entry_index, profile, question, rows, limit, [each.id for each in events])
    return [match.id for match in found if not bearing or match.bears][:limit]


def sources(
    tx: Transaction,
    profile: Profile,
    query: str,
    vector: Vector,
    limit: int,
    *,
    bearing: bool = False,
    since: datetime | None = None,
) -> list[Source]:
    """Best first. Hidden sources count for nothing, not even for their neighbours."""
    question = _question(tx, profile, query, vector, bearing)
    rows = _sketches(tx, source_index, profile)
    theirs = select(source_rows.c.id).where(source_rows.c.profile_id == profile.id)
    if hidden := tx.scalars(theirs.where(text("hidden"))):  # As its partial index spells it.
        rows = rows[~np.isin(rows["id"], hidden)]
    found = _matches(tx, source_index, profile, question, rows, limit, since=since)
    ids = [match.id for match in found if not bearing or match.bears]
    if since:
        later = theirs.where(source_rows.c.id.in_(ids), source_rows.c.completed_at >= since)
        ids = sorted(tx.scalars(later), key=ids.index)
    best = [str(id) for id in ids[:limit]]
    stored = {source.id: source for source in stored_sources.whole(tx, best)}
    return [best_parts(stored[id], query) for id in best if id in stored]


def vector_of(tx: Transaction, id: int, index: Table = entry_index) -> bytes | None:
    """With an entry's or source's text, this finds what is related to it, and needs no encoder."""
    stored = tx.execute(select(index.c.vectors).where(index.c.id == id)).scalar()
    return documents.split(stored)[0] if stored else None


def tones(tx: Transaction, profile: Profile, since: datetime, most: int) -> list[Toned]:
    """The latest exchanges, each with its vector and its tone."""
    row, whole = source_rows.c, func.substr(source_index.c.vectors, 1, vectors.SIZE)
    query = select(row.id, row.session_id, row.completed_at, whole).join(source_index)
    query = query.where(row.profile_id == profile.id, row.completed_at >= since, ~row.hidden)
    found = tx.execute(query.order_by(row.completed_at.desc()).limit(most))
    return [
        Toned(str(id), session, at, bytes(vector), tone.of(bytes(vector)))
        for id, session, at, vector in found
        if vector
    ]


def _question(
    tx: Transaction, profile: Profile, query: str, vector: Vector, bearing: bool
) -> Question:
    """A date in a statement is when something happens, and not when it was spoken of."""
    now = None if bearing else tx.now().astimezone(profile.settings.zone)
    return Question.of(query, vector, now)


def _sketches(tx: Transaction, index: Table, profile: Profile) -> Sketches:
    joined = select(func.aggregate_strings(index.c.sketch, ""))
    return sketches.read(tx.execute(joined.where(index.c.profile_id == profile.id)).scalar() or "")


def _matches(
    tx: Transaction,
    index: Table,
    profile: Profile,
    question: Question,
    rows: Sketches,
    limit: int,
    events: Collection[int] = (),
    since: datetime | None = None,
) -> list[Match]:
    if not len(rows):
        return []
    timely = _timely(rows, question.period, profile.settings.zone)
    timely[np.isin(rows["id"], list(events))] = 1
    holds = _holds(tx, index, profile, question, rows)
    ranking = Ranking(question, rows, holds, timely, talk=index is source_index)
    allowed = ranking.rows["minute"] >= (sketches.minute(since) if since else 0)
    places = ranking.around(ranking.shortlist(allowed, limit + _SHORTLIST))
    wanted = index.c.id.in_(ranking.rows["id"][places].tolist() if question.vector else [])
    stored = tx.execute(select(index.c.id, index.c.vectors).where(wanted))
    return ranking.matches(places, {id: documents.split(each) for id, each in stored if each})


def _holds(
    tx: Transaction, index: Table, profile: Profile, question: Question, rows: Sketches
) -> Flags:
    """For each word and each row, whether the row holds the word."""
    salt = tx.execute(select(indexes.c.salt).where(indexes.c.profile_id == profile.id)).scalar()
    choices = [digests.of(word.terms, salt or "") for word in question.words]
    ids, holds = np.ascontiguousarray(rows["id"]), np.zeros((len(choices), len(rows)), bool)
    for row, joined in zip(holds, fulltext.matches(tx, index, choices), strict=True):
        holders = np.fromstring(joined, np.int64, sep=",")
        places = np.minimum(ids.searchsorted(holders), len(ids) - 1)
        row[places[ids[places] == holders]] = True
    return holds


def _timely(rows: Sketches, period: tuple[date, date] | None, zone: tzinfo) -> Floats:
    """One within the period. The days after count a little, since people tell of things later."""
    if period is None:
        return np.zeros(len(rows), np.float32)
    start, end = (datetime.combine(day, time(), zone) for day in period)
    late = (rows["minute"] - np.float64(sketches.minute(end + timedelta(days=1)))) / _WEEK_MINUTES
    timely = np.where(late < 0, 1, 0.2 * np.exp(-np.abs(late)))
    return (timely * (rows["minute"] >= sketches.minute(start))).astype(np.float32)

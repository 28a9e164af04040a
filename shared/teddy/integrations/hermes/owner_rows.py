"""Selects the owner's own messages from Hermes's database, a few rows at a time."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from datetime import datetime

from teddy.contracts.values import CLOCK_TOLERANCE
from teddy.conversations.import_records import Skip, Skipped
from teddy.integrations.hermes.owner import Owner, OwnSession
from teddy.integrations.hermes.state import Cursor, Row, Store, instant
from teddy.integrations.hermes.turns import Mirror, Said, Transcript, Turn, ends_a_turn

PART_ROWS = 300


@dataclass
class Part:
    end: Cursor
    is_last: bool
    turns: list[Turn] = field(default_factory=list)
    mirrors: list[Mirror] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    high_water: dict[OwnSession, int] = field(default_factory=dict)
    """Of every row, conversation or not."""
    owner_wrote_at: dict[OwnSession, datetime] = field(default_factory=dict)
    """Answered or not."""
    current: Collection[OwnSession] = ()


def read(
    store: Store, chats: Collection[str], start: Cursor, clock: Callable[[], datetime]
) -> Iterator[Part]:
    """There is always a last part, and it names the current session of each route."""
    owner, transcripts, cursor = Owner(store, chats), dict[str, Transcript](), start
    while True:
        rows = store.rows_after(cursor.row, PART_ROWS)
        cursor = Cursor(rows[-1].id, rows[-1].stamp) if rows else cursor
        part, now = Part(cursor, is_last=len(rows) < PART_ROWS), clock()
        for row in rows:
            if (session := owner.session(row.session)) is None:
                part.skipped.append(Skipped(Skip.NOT_THE_OWNERS, f"row {row.id}"))
                continue
            if session.id not in transcripts:
                transcripts[session.id] = _resumed(store, session, start)
            _add(part, row, transcripts[session.id], now)
        if part.is_last:
            part.current = owner.current_sessions().values()
            yield part
            return
        yield part


def _resumed(store: Store, session: OwnSession, start: Cursor) -> Transcript:
    """Nothing is remembered between readings: the open turn is heard again from the store."""
    transcript, earlier = Transcript(session), []
    for row in store.rows_before(start.row + 1, session.id):
        earlier.append(row)
        if ends_a_turn(row):
            break
    for row in reversed(earlier):
        transcript.hear(row)
    return transcript


def _add(part: Part, row: Row, transcript: Transcript, now: datetime) -> None:
    session = transcript.session
    part.high_water[session] = row.id
    match transcript.hear(row):
        case Skip() as reason:
            part.skipped.append(Skipped(reason, f"row {row.id}"))
        case Said(at=at):  # The chat platform dates it, by a clock of its own.
            latest = max(at, part.owner_wrote_at.get(session, at))
            part.owner_wrote_at[session] = min(latest, now)
        case _ if instant(row.stamp) > now + CLOCK_TOLERANCE:
            part.skipped.append(Skipped(Skip.FUTURE_DATED, f"row {row.id}"))
        case Turn() as turn:
            part.turns.append(turn)
        case Mirror() as mirror:
            part.mirrors.append(mirror)

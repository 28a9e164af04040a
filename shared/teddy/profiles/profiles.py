"""Profiles. Whoever changes anything of a profile's holds the lock on its row."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from typing import Any, Self

from sqlalchemy import ColumnElement, Row, Select, delete, func, select

from teddy.contracts.profile import DEFAULT_PROFILE, ProfileSettings
from teddy.contracts.values import CLOCK_TOLERANCE, LONG_AGO, Mark, storable
from teddy.db.database import Transaction
from teddy.errors import NotFound
from teddy.profiles.rules import stored_settings as stored
from teddy.profiles.rules.cadence import Cadence
from teddy.profiles.rules.outreach import Outreach
from teddy.profiles.rules.schedule import Schedule
from teddy.profiles.tables import profiles


@dataclass(frozen=True, slots=True)
class Profile:
    id: int
    name: str
    stored_settings: str = field(default="{}", repr=False)
    paused_until: datetime = LONG_AGO
    owner_wrote_at: datetime = LONG_AGO
    forgotten_until: datetime = LONG_AGO
    """Intake ignores messages dated up to here."""
    scene_revision: int = 0
    cadence: Cadence = Cadence()
    outreach: Outreach = Outreach()
    ambient_due_at: datetime | None = None
    """When the scheduler next looks at this profile. Null for an idle one."""
    dreaming_due_at: datetime | None = None
    embedded_writer: bool = False

    @property
    def settings(self) -> ProfileSettings:
        return stored.read(self.stored_settings)

    @property
    def schedule(self) -> Schedule | None:
        return Schedule.of(self.name, self.settings)

    def today(self, moment: datetime) -> date:
        return moment.astimezone(self.settings.zone).date()

    def forgotten_by(self, now: datetime) -> datetime:
        """Under a clock that is behind the moment of a `forget`, what is said just now comes in."""
        is_ahead = self.forgotten_until > now + CLOCK_TOLERANCE
        return now - CLOCK_TOLERANCE if is_ahead else self.forgotten_until

    def with_cadence(self, cadence: Cadence, now: datetime) -> Self:
        due_at = cadence.wait(self.settings.ambient.min_interval, now).until
        return replace(self, cadence=cadence, ambient_due_at=due_at)

    def with_settings(self, settings: ProfileSettings, now: datetime) -> Self:
        changed = replace(self, stored_settings=stored.rewritten(self.stored_settings, settings))
        changed = replace(changed, embedded_writer=settings.dreaming.writer == "embedded")
        if changed.schedule != self.schedule:
            slot = next(changed.schedule.slots_after(now)) if changed.schedule else None
            changed = replace(changed, dreaming_due_at=slot)
        if settings.daily_tokens != self.settings.daily_tokens:  # It may be waiting for midnight.
            return changed.with_cadence(replace(self.cadence, retry_at=LONG_AGO), now)
        return changed.with_cadence(self.cadence, now)


def create(tx: Transaction, name: str) -> bool:
    """Says whether the profile is new."""
    row = {"name": name, "created_at": tx.now(), **_row(Profile(0, name))}
    insert = tx.insert(profiles).values(row).on_conflict_do_nothing().returning(profiles.c.id)
    return bool(tx.scalars(insert))


def create_default(tx: Transaction) -> None:
    create(tx, DEFAULT_PROFILE)


def remove(tx: Transaction, profile: Profile) -> None:
    tx.execute(delete(profiles).where(profiles.c.id == profile.id))
    create_default(tx)


def names(tx: Transaction, after: str = "", limit: int | None = None) -> list[str]:
    name = profiles.c.name
    return tx.scalars(select(name).where(name > after).order_by(name).limit(limit))


def find(tx: Transaction, part: str, limit: int, skipped: int) -> tuple[list[str], int]:
    name = profiles.c.name
    holding = name.icontains(storable(part), autoescape=True)
    page = select(name).where(holding).order_by(func.lower(name), name).limit(limit).offset(skipped)
    return tx.scalars(page), tx.scalars(select(func.count(name)).where(holding))[0]


def name_of(tx: Transaction, profile_id: int) -> str:
    name: str = tx.scalars(select(profiles.c.name).where(profiles.c.id == profile_id))[0]
    return name


def get(tx: Transaction, name: str, *, lock: bool = False) -> Profile:
    query = select(profiles).where(profiles.c.name == name)
    row = tx.execute(locking(query) if lock else query).first() if name.isprintable() else None
    if row is None:
        raise NotFound(f"there is no profile named {name!r}")
    return _profile(row)


def lock(tx: Transaction, ids: Collection[int]) -> dict[int, Profile]:
    """Always in the order of ids, so that two sets cannot deadlock."""
    query = locking(select(profiles).where(tx.among(profiles.c.id, ids)).order_by(profiles.c.id))
    return {row.id: _profile(row) for row in tx.execute(query)}


def pick(tx: Transaction, where: ColumnElement[bool], order: Any, limit: int) -> list[int]:
    """Locks some profiles that no one else is working on."""
    query = select(profiles.c.id).where(where).order_by(order).limit(limit)
    return tx.scalars(locking(query, skip_locked=True))


def locking(
    query: Select[*tuple[Any, ...]], *, skip_locked: bool = False
) -> Select[*tuple[Any, ...]]:
    # FOR NO KEY UPDATE, which lets others insert rows that refer to the profile.
    return query.with_for_update(of=profiles, key_share=True, skip_locked=skip_locked)


def save(tx: Transaction, changed: Iterable[Profile]) -> None:
    tx.update_all(profiles, {profile.id: _row(profile) for profile in changed})


def _profile(row: Row[*tuple[Any, ...]]) -> Profile:
    return Profile(
        id=row.id,
        name=row.name,
        stored_settings=row.settings,
        paused_until=row.paused_until,
        owner_wrote_at=row.owner_wrote_at,
        forgotten_until=row.forgotten_until,
        scene_revision=row.scene_revision,
        cadence=Cadence(
            newest=Mark(row.newest_at, row.newest_id),
            watermark=Mark(row.watermark_at, row.watermark_id),
            slot=row.ambient_slot,
            ran_at=row.ambient_ran_at,
            failures=row.ambient_failures,
            retry_at=row.ambient_retry_at,
            hold_until=row.ambient_hold_until,
        ),
        outreach=Outreach(
            cursor=Mark(row.cursor_at, row.cursor_id),
            failures=row.dreaming_failures,
            backoff_until=row.dreaming_backoff_until,
            repeating=row.dreaming_repeating,
            quiet_until=row.quiet_until,
            quiet_decided_at=row.quiet_decided_at,
            restored_at=row.restored_at,
        ),
        ambient_due_at=row.ambient_due_at,
        dreaming_due_at=row.dreaming_due_at,
        embedded_writer=row.embedded_writer,
    )


def _row(profile: Profile) -> dict[str, object]:
    cadence, outreach = profile.cadence, profile.outreach
    return {
        "settings": profile.stored_settings,
        "paused_until": profile.paused_until,
        "owner_wrote_at": profile.owner_wrote_at,
        "forgotten_until": profile.forgotten_until,
        "scene_revision": profile.scene_revision,
        "newest_at": cadence.newest.at,
        "newest_id": cadence.newest.id,
        "watermark_at": cadence.watermark.at,
        "watermark_id": cadence.watermark.id,
        "ambient_slot": cadence.slot,
        "ambient_ran_at": cadence.ran_at,
        "ambient_failures": cadence.failures,
        "ambient_retry_at": cadence.retry_at,
        "ambient_hold_until": cadence.hold_until,
        "ambient_due_at": profile.ambient_due_at,
        "cursor_at": outreach.cursor.at,
        "cursor_id": outreach.cursor.id,
        "dreaming_failures": outreach.failures,
        "dreaming_backoff_until": outreach.backoff_until,
        "dreaming_due_at": profile.dreaming_due_at,
        "dreaming_repeating": outreach.repeating,
        "quiet_until": outreach.quiet_until,
        "quiet_decided_at": outreach.quiet_decided_at,
        "restored_at": outreach.restored_at,
        "embedded_writer": profile.embedded_writer,
    }

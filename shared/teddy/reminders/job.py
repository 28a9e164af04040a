"""The job `reminder`. It needs no model, so a run goes from the scheduler straight to delivery."""

from collections.abc import Collection
from dataclasses import replace
from datetime import UTC, datetime

from teddy.contracts.runs import Job, Reason, Waiting
from teddy.contracts.status import JobStatus
from teddy.db.database import Transaction
from teddy.dreaming.after_restore import readable_settings
from teddy.dreaming.erasure import handoff_texts
from teddy.dreaming.tables import handoffs
from teddy.language.reminder_text import next_time
from teddy.profiles import profiles
from teddy.profiles.profiles import Profile
from teddy.queues import Service
from teddy.reminders import checks, from_talk, hand_off, store
from teddy.reminders.rules import turns
from teddy.reminders.rules.reasons import REASONS, WAITS
from teddy.reminders.tables import reminders
from teddy.runs import ledger, receipts
from teddy.runs.definition import JobDefinition, Present
from teddy.runs.restore_marker import Marked
from teddy.runs.rules.receipts import without_handoff
from teddy.runs.rules.waits import wait
from teddy.settings import Settings


class Reminders(JobDefinition):
    name = Job.REMINDER
    reasons, waits = REASONS, WAITS
    due_at = reminders.c.due_at
    goes_to = Service.DELIVERY

    queue = staticmethod(hand_off.queue)
    after_request_to_remind = staticmethod(from_talk.take)
    findings = staticmethod(checks.findings)

    def work(self, settings: Settings) -> None:
        return None

    def is_on(self, settings: Settings) -> bool:
        return True

    def status(self, tx: Transaction, present: Present) -> JobStatus:
        profile, now = present.profile, present.now
        waiting = wait(Waiting.NO_REMINDERS)
        for first in store.on_the_agenda(tx, profile, now)[:1]:
            held, _ = store.ways(tx, {profile.id: profile}, now)[profile.id]
            waiting = wait(held) if held else wait(Waiting.NEXT_REMINDER, first.at)
        return JobStatus(waiting=waiting, last_run=present.last_run)

    def after_settings(self, tx: Transaction, old: Profile, new: Profile, now: datetime) -> None:
        """What repeats keeps its local time in a new zone. What was held is looked at again."""
        for each in store.on_the_agenda(tx, new, now) if old.settings != new.settings else ():
            if each.at <= now:
                store.save(tx, {each.id: replace(each, due_at=now)})
            elif each.repeats and old.settings.zone != new.settings.zone:
                at = next_time(each.repeats, now.astimezone(new.settings.zone))
                store.save(tx, {each.id: replace(each, at=at, due_at=at)})

    def erase(
        self,
        tx: Transaction,
        profile: Profile,
        source_ids: Collection[int],
        entry_ids: Collection[int],
        now: datetime,
    ) -> None:
        """One that was sent no longer names its exchange, so the text of all such goes."""
        asked_there = store.load(tx, [profile.id], tx.among(reminders.c.source_id, source_ids))
        store.cancel(tx, asked_there, now)
        sent = (
            handoffs.c.reminder_id.is_not(None),
            handoffs.c.delivery.not_in(["waiting", "sending"]),
        )
        handoff_texts(tx, handoffs.c.profile_id == profile.id, *sent)

    def after_restore(
        self, tx: Transaction, profile_ids: Collection[int], marked: Marked, now: datetime
    ) -> None:
        """What came due since the backup may have been sent."""
        come = store.load(tx, profile_ids, reminders.c.at <= now)
        owners = profiles.lock(tx, {each.profile_id for each in come})
        runs = [ledger.new(each.profile_id, self.name, now) for each in come if not each.run_id]
        ledger.enqueue(tx, runs, now)
        ledger.complete_unasked(tx, [run.id for run in runs], now)
        receipts.write(tx, [without_handoff(r, Reason.DUE_BEFORE_RESTORE, now) for r in runs], now)
        for each in come:
            settings = readable_settings(owners[each.profile_id])
            local = now.astimezone(settings.zone if settings else UTC)
            store.save(tx, {each.id: turns.after_its_time(each, local)})


JOB = Reminders()

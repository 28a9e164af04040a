"""Status as a person reads it in a terminal."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import tzinfo

from teddy.contracts.runs import RunItem
from teddy.contracts.spending import Spending
from teddy.contracts.status import (
    Attention,
    Explanation,
    Fleet,
    HistoryPage,
    ProfileStatus,
    Projection,
    Wait,
)
from teddy.runs.rules import descriptions
from teddy_cli.output import ago, counted, say, say_table, when


def say_status(status: ProfileStatus, zone: tzinfo | None = None) -> None:
    scene, ambient, dreaming = status.scene, status.ambient, status.dreaming
    lease = f" ({scene.kind}), lease until {when(scene.expires_at, zone)}" if scene.kind else ""
    _say_section("profile", [status.profile])
    for outage in status.outages:
        _say_section("outage", [outage.meaning, outage.advice])
    _say_section("scene", [f"{scene.state}{lease}"])

    sources = f"{ambient.sources_waiting:,} waiting, {ambient.sources_passed_over:,} passed over"
    _say_section("sources", [sources])
    for agent, intake in status.feeds.items():
        whose = f" ({agent})" if len(status.feeds) > 1 else ""
        read = f"last read{whose}: {ago(intake.read_at, status.now)}"
        _say_section("intake", [*(_waiting(intake.waiting, zone) if intake.waiting else ()), read])

    say()
    _say_section("ambient", _waiting(ambient.waiting, zone))
    _say_section("last run", _last(ambient.last_run, zone))

    say()
    _say_section("dreaming", _waiting(dreaming.waiting, zone))
    _say_section("next slot", [when(dreaming.next_slot, zone)] if dreaming.next_slot else [])
    _say_section("gates now", [_until(gate, zone) for gate in dreaming.gates])
    _say_section("last run", _last(dreaming.last_run, zone))

    if (reminder := status.reminder) and reminder.waiting.reason != "no_reminders":
        _say_section("reminders", _waiting(reminder.waiting, zone))
    if memory := status.memory:
        say()
        _say_section("memory", _waiting(memory.waiting, zone))
        _say_section("unread", [f"{memory.unread:,}, and {memory.set_aside:,} set aside"])
        _say_section(
            "to read", [f"about {memory.unread_tokens:,} tokens"] if memory.unread_tokens else []
        )
        _say_section("rereading", [f"{memory.rereading:,} to go"] if memory.rereading else [])
        if memory.awaited_encoder:
            _say_section("encoder", [f"the {memory.awaited_encoder} one is still to be downloaded"])
        _say_section("recall", [] if memory.encoder else ["by words alone: the encoder is missing"])
        _say_section("last run", _last(memory.last_run, zone))

    for name, section in (status.model_extra or {}).items():
        say()
        _say_section(name, _waiting(section.waiting, zone))
        _say_section("last run", _last(section.last_run, zone))
    _say_if_behind(status.projection)


def say_history(page: HistoryPage, zone: tzinfo | None = None) -> None:
    say_table(
        (when(run.queued_at, zone), run.run_id, run.job, run.category, run.reason)
        for run in page.items
    )
    if not page.items:
        say("No runs.", aside=True)
    if page.next:
        say(f"For older runs, add --cursor {page.next}", aside=True)
    _say_if_behind(page.projection)


def say_explanation(explained: Explanation, zone: tzinfo | None = None) -> None:
    run = explained.run
    say(f"{run.job} run {run.run_id} of {explained.profile}: {run.category} ({run.reason})")
    say()
    say_table((when(event.at, zone, seconds=True), event.meaning) for event in explained.timeline)
    say()
    say(explained.meaning)
    if run.deadline:
        say(f"It waits until {when(run.deadline, zone)} at the latest.")
    say(explained.advice or "There is nothing to do.")


def say_spending(spending: Spending) -> None:
    say_table(
        (
            str(use.day),
            use.job,
            counted(use.calls, "call"),
            f"{use.prompt_tokens:,} in",
            f"{use.reply_tokens:,} out",
        )
        for use in spending.items
    )
    if not spending.items:
        say("The chat model has not been called in this time.", aside=True)
    if spending.daily_tokens is not None:
        say(f"The budget is {counted(spending.daily_tokens, 'token')} a day.")


def say_fleet(fleet: Fleet) -> None:
    say(f"{counted(sum(fleet.categories.values()), 'run')} since {when(fleet.since)}")
    say_table((f"{each.runs:>9,}", each.reason, each.category, each.job) for each in fleet.reasons)

    say()
    queued = ", ".join(f"{count:,} {job}" for job, count in fleet.backlog.queued.items())
    _say_section("queued", [queued])
    if since := fleet.backlog.oldest_since:
        _say_section("oldest", [f"due {ago(since, fleet.now)}"])
    if fleet.breaker_opened_at:
        _say_section("breaker", [f"opened {ago(fleet.breaker_opened_at, fleet.now)}"])
    if fleet.paused_until:
        _say_section("paused", [f"until {when(fleet.paused_until)}"])
    for each in fleet.services:
        swept = f"last sweep: {ago(each.swept_at, fleet.now)}"
        _say_section(each.service, [swept if each.healthy else f"overdue, {swept}"])

    by_reason: defaultdict[tuple[str, str], list[Attention]] = defaultdict(list)
    for needy in fleet.attention:
        by_reason[needy.reason, needy.meaning].append(needy)
    for (reason, _), group in by_reason.items():
        say()
        say(f"{reason}: {group[0].meaning} {group[0].advice or ''}")
        say_table((f"  {needy.profile}", needy.run_id or "") for needy in group)
    if more := fleet.attention_total - len(fleet.attention):
        say(f"And {more:,} more; the dashboard's fleet page lists them all.")
    _say_if_behind(fleet.projection)


def _say_section(name: str, lines: Iterable[str]) -> None:
    for line in lines:
        say(f"{name:<11}{line}")
        name = ""


def _waiting(wait: Wait, zone: tzinfo | None) -> Iterator[str]:
    yield f"{_until(wait, zone)} (run {wait.run_id})" if wait.run_id else _until(wait, zone)
    yield from filter(None, (wait.meaning, wait.advice))


def _until(wait: Wait, zone: tzinfo | None) -> str:
    return f"{wait.reason} until {when(wait.until, zone)}" if wait.until else wait.reason


def _last(run: RunItem | None, zone: tzinfo | None) -> Iterator[str]:
    if run:
        yield f"{run.category} ({run.reason}), {when(run.queued_at, zone)}, run {run.run_id}"
        yield descriptions.of_run(run).sentence


def _say_if_behind(projection: Projection) -> None:
    if projection.behind:
        say(descriptions.BEHIND, aside=True)

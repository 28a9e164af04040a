"""Holds a simulated fleet's database against what its owners, model and agents saw."""

from collections import Counter

from teddy.ambient.tables import scenes
from teddy.contracts.runs import Category, Reason
from teddy.conversations.tables import sources
from teddy.dreaming.tables import handoffs
from teddy.memory.reading.tables import readings, unread
from teddy.memory.rules.retries import MOST_FAILURES
from teddy.memory.tables import lore
from teddy.operations.validation import validate
from teddy.runs.tables import executions
from teddy.status.tables import history


def recover(fleet):
    """The faults stop, every deadline passes, and each owner says one more thing."""
    fleet.faults.are_on = False
    for name in fleet.names:
        fleet.world.configure(name, timezone=None)  # No new slots.
    for wait in ("20m", "3h", "21h", "21h", "21h"):
        fleet.world.clock.advance(wait)
        fleet.work()
    for name in fleet.names:
        fleet.talk(name)
    fleet.work()


def findings(fleet):
    """How often each promise was broken."""
    broken = _of_sources(fleet) | _of_messages(fleet) | _of_reminders(fleet) | _of_runs(fleet)
    broken |= _of_owners(fleet)
    return {promise: count for promise, count in broken.items() if count}


def _of_sources(fleet):
    world = fleet.world
    stored = world.rows(sources)
    ids, texts = {str(row.id) for row in stored}, [row.user_text for row in stored]
    proposed = [row.run_id for row in world.rows(scenes, scenes.c.kind == "proposal")]
    in_scenes = [id for run in proposed for id in fleet.shown[run]]
    consumed = {str(row.id) for row in stored if row.consumed_by}
    done = world.rows(readings, readings.c.reason == Reason.SOURCES_READ)
    read = [id for row in done for id in fleet.shown[row.run_id]]
    set_aside = [str(r.source_id) for r in world.rows(unread, unread.c.failures >= MOST_FAILURES)]
    return {
        "an exchange was lost": len({*fleet.said} - fleet.owners.erased - {*texts}),
        "an exchange was doubled": _repeats(texts),
        "a source went into two scenes": _repeats(in_scenes),
        "what is consumed is not what was imported": len(consumed ^ ids.intersection(in_scenes)),
        "a scene came from a wrong answer": len({*proposed} - fleet.answers.keys()),
        "a source was read twice": _repeats(read + set_aside),
        "a source was neither read nor set aside": len(ids - {*read, *set_aside}),
    }


def _of_owners(fleet):
    owners, texts = fleet.owners, Counter(row.user_text for row in fleet.world.rows(sources))
    entries = {row.id: row.text for row in fleet.world.rows(lore)}
    return {
        "erased text returned": sum(texts[each] for each in owners.erased),
        "something private was told": owners.private_told.total(),
        "a relayed turn was not recorded once": sum(texts[each] != 1 for each in owners.relayed),
        "an owner's edit was lost": sum(
            entries.get(id) != words for (_, id), words in owners.corrections.items()
        ),
    }


def _of_messages(fleet):
    delivered = fleet.world.rows(history, history.c.category == Category.DELIVERED)
    return {
        "a message was sent twice": _repeats([letter["run_id"] for letter in fleet.letters]),
        "a message is not as written": sum(
            letter["text"] != fleet.answers[letter["run_id"]]["message"]
            for letter in fleet.letters
            if letter["task"] not in fleet.reminders
        ),
        "what is delivered is not what was mirrored": len(
            {row.run_id for row in delivered} ^ fleet.mirrored
        ),
    }


def _of_reminders(fleet):
    sent = [letter for letter in fleet.letters if letter["task"] in fleet.reminders]
    unsent = fleet.reminders.keys() - fleet.cancelled - {letter["task"] for letter in sent}
    explained = {
        row.reminder_id for row in fleet.world.rows(handoffs, handoffs.c.delivery != "waiting")
    }
    return {
        "a reminder was early": sum(e["at"] < fleet.reminders[e["task"]][1].at for e in sent),
        "a reminder was sent twice": _repeats([letter["task"] for letter in sent]),
        "a reminder was sent after a cancel": sum(letter["was_cancelled"] for letter in sent),
        "a reminder was not sent, and no run says why": len(
            {fleet.reminders[task][1].id for task in unsent} - explained
        ),
    }


def _of_runs(fleet):
    world = fleet.world
    shown = {row.run_id: row.category for row in world.rows(history)}
    last = [world.scene(name) for name in fleet.names]
    return {
        "the model was asked twice for one run": _repeats(list(fleet.calls.elements())),
        "a run is not in the history": len({r.id for r in world.rows(executions)} - shown.keys()),
        "a run never ended": sum(
            each in (Category.PENDING, Category.UNRESOLVED) for each in shown.values()
        ),
        "an owner got no new scene": sum(
            (s.kind, s.as_of) != ("proposal", world.now) for s in last
        ),
        "validate found something": validate(world.runtime).total,
    }


def tally(fleet):
    jobs = Counter(f"runs of {row.job}" for row in fleet.world.rows(executions))
    seen = {"model calls": len(fleet.calls), "messages": len(fleet.letters)}
    owners = fleet.owners
    seen |= {"erased": len(owners.erased), "relayed": len(owners.relayed)}
    seen |= {"edited": len(owners.corrections), "private": len(owners.private)}
    return Counter(runs=jobs.total(), faults=fleet.faults.counts.total(), **jobs, **seen)


def _repeats(things):
    return len(things) - len(set(things))

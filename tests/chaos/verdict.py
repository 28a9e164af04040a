"""Holding what Teddy says against what the model, the agent and the owners saw for themselves."""

import json
from collections import Counter, defaultdict
from itertools import product

from sqlalchemy import select

from teddy.ambient.tables import batches, scenes
from teddy.contracts.runs import Category, Reason
from teddy.conversations.tables import sources
from teddy.db.sets import split
from teddy.dreaming.tables import pointers
from teddy.profiles.tables import profiles
from teddy.runs.tables import LIVE, changes, executions
from teddy.status import evidence
from teddy.status.rules import outcome

_OPEN_WORK = {
    "a live execution": select(executions.c.id).where(LIVE),
    "an open batch": select(batches.c.run_id).where(batches.c.closed_at.is_(None)),
    "a claimed source": select(sources.c.claimed_by).where(sources.c.claimed_by.is_not(None)),
    "a pending handoff": select(pointers.c.run_id).where(pointers.c.pending),
    "a change not yet in the history": select(changes.c.run_id),
    "a run still to come": select(profiles.c.name).where(profiles.c.ambient_due_at.is_not(None)),
}
_MAY_HAVE_ARRIVED = (Reason.DELIVERED, Reason.SENT, Reason.DELIVERY_UNCONFIRMED)


def open_work(rig):
    with rig.db.read() as tx:
        return [f"{what}: {id}" for what, query in _OPEN_WORK.items() for id in tx.scalars(query)]


def items(rig):
    """What became of each run, by the ledger."""
    with rig.db.read() as tx:
        sets = (evidence.gather(tx, ids) for ids in split(tx.scalars(select(executions.c.id)), 500))
        return {id: outcome.item(each) for found in sets for id, each in found.items()}


def findings(rig, traffic, runs):
    yield from open_work(rig)
    yield from _of_sends(rig, traffic, runs)
    yield from _of_the_model(rig, runs)
    yield from _of_messages(rig, traffic)
    yield from _of_the_history(rig, traffic, runs)
    validated = rig.cluster.teddy("validate", "--json", check=False)
    yield from (f"validate: {each}" for each in json.loads(validated.stdout)["findings"])
    for id, run in runs.items():
        if run.category in (Category.UNRESOLVED, Category.UNKNOWN) or run.fault == "internal_error":
            yield f"no row was damaged, yet {id} is {run.reason} ({run.fault})"
    for status in traffic.replies.keys() - {200, 202, 503, "none", "too early"}:
        yield f"the API answered {status}, {traffic.replies[status]} times"


def _of_sends(rig, traffic, runs):
    taken = Counter(letter["run_id"] for letter in rig.receiver.taken)
    yield from (f"sent {count} times: {id}" for id, count in taken.items() if count > 1)
    for letter in rig.receiver.taken:
        id = letter["run_id"]
        if letter["text"] != rig.model.answers.get(id, {}).get("message"):
            yield f"sent, but not what the model wrote: {id}"
        if runs[id].reason not in _MAY_HAVE_ARRIVED:
            yield f"arrived, but called {runs[id].reason}: {id}"
    for id, run in runs.items():
        if run.category is Category.SENT and id not in taken:
            yield f"called sent, but never arrived: {id}"
        if run.category is Category.DELIVERED and id not in traffic.mirrored:
            yield f"called delivered, but never mirrored: {id}"
        if run.category is not Category.DELIVERED and id in traffic.mirrored:
            yield f"mirrored, but called {run.reason}: {id}"


def _of_the_model(rig, runs):
    asked = Counter(packet["execution_id"] for packet in rig.model.packets)
    asked.update(brief["run_id"] for brief in rig.model.briefs)
    yield from (f"asked {count} times: {id}" for id, count in asked.items() if count > 1)
    yield from (f"asked for a run that is not in the ledger: {id}" for id in asked.keys() - runs)
    proposed = select(scenes, batches.c.claimed_at, batches.c.lifetime_seconds).join(batches)
    with rig.db.read() as tx:
        for row in tx.execute(proposed.where(scenes.c.kind == "proposal")):
            if json.loads(row.scene) != rig.model.answers.get(row.run_id, {}).get("scene"):
                yield f"published, but not what the model proposed: {row.run_id}"
            if (row.published_at - row.claimed_at).total_seconds() >= row.lifetime_seconds:
                yield f"published from an expired claim: {row.run_id}"


def _of_messages(rig, traffic):
    stored = defaultdict(list)
    with rig.db.read() as tx:
        query = select(profiles.c.name, sources.c.user_text).join_from(sources, profiles)
        for name, text in tx.execute(query.order_by(sources.c.id)):
            stored[name].append(text)
    shown = {source["user"] for packet in rig.model.packets for source in packet["sources"]}
    for name, accepted in traffic.accepted.items():
        if stored[name] != accepted:
            yield f"{name} had {len(accepted)} exchanges accepted, and has {len(stored[name])}"
        if accepted[-1] not in shown:
            yield f"the model never saw the last exchange of {name}"


def _of_the_history(rig, traffic, runs):
    shown = {}
    for name, job in product(traffic.owners, ("", "memory")):  # Memory is listed on request.
        page = rig.cluster.get(f"/history?job={job}", name)
        while True:
            shown |= {item["run_id"]: item for item in page["items"]}
            if not page["next"]:
                break
            page = rig.cluster.get(f"/history?job={job}&cursor={page['next']}", name)
    for id, run in runs.items():
        if shown.get(id) != run.model_dump(mode="json"):
            yield f"the history disagrees with the ledger: {id}"

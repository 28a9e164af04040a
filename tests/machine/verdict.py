"""What must hold of `machine` once the faults stop."""

from teddy.ambient.tables import batches
from teddy.contracts.runs import Category, Job, Reason
from teddy.dreaming.tables import handoffs
from teddy.operations import runs, status
from teddy.operations.validation import validate
from teddy.runs.tables import executions
from tests.support.world import NO_SLOTS

EXITS = (Reason.LEDGER_UNCERTAIN, Reason.RECEIPT_INTEGRITY_FAILURE)
"""The states that `teddy resolve` ends."""


def every_run_ends_or_names_its_exit(machine):
    machine.reply = "ok"
    machine.resume()
    for name in machine.profiles:
        machine.world.configure(name, timezone=None)  # No new slots.
    _recover(machine)
    items = _all_items(machine)
    gated = _gated_by_damage(machine, items)
    for id, item in items.items():
        assert item.category is not Category.PENDING, f"{item.reason} for ever"
        if item.category is Category.UNRESOLVED:
            assert id in machine.damaged | gated, f"{item.reason} with no damage"
        if id in machine.mirrored - machine.damaged:
            assert item.category is Category.DELIVERED, f"mirrored, but {item.reason}"

    for name in [*machine.profiles] * 2 if machine.damaged else ():
        machine.resolve(name)
    machine.world.sweep()
    items = _all_items(machine)
    assert {id for id in items if items[id].reason in EXITS} <= gated, "the exit is shut"
    for name in machine.profiles:
        for shown in status.history(machine.runtime, name, limit=100).items:
            assert shown.run_id in machine.damaged or shown == items[shown.run_id]
    if not machine.damaged:
        assert validate(machine.runtime).findings == []


def every_profile_is_served_again(machine):
    _recover(machine, ["3d"])
    for name in machine.profiles:
        # A slot that fell due meanwhile would send the message in place of this run.
        machine.world.configure(name, timezone="UTC", dreaming={"schedule": NO_SLOTS})
        machine.talk(name, session="at last")
        run_id, spoke_at = runs.run(machine.runtime, name, Job.DREAMING), machine.world.now
        machine.world.settle()
        assert run_id in machine.taken_ids(), f"still {machine.world.item(run_id).reason}"
        scene = machine.world.scene(name)
        assert (scene.kind, scene.as_of) == ("proposal", spoke_at), "no new scene"
    machine.check()


def _recover(machine, waits=("20m", "3h", "21h")):
    machine.world.nudges.clear()
    for wait in waits:
        machine.pass_time(wait)
        machine.world.sweep()
        machine.check()


def _all_items(machine):
    ids = [row.id for row in machine.world.rows(executions)]
    return machine.items(
        ids + [row.run_id for t in (batches, handoffs) for row in machine.world.rows(t)]
    )


def _gated_by_damage(machine, items):
    """Runs that damage to an earlier one stopped at the gate. They end with its reason."""
    rows = machine.world.rows(executions, executions.c.profile_id.in_(machine.damaged_profiles))
    return {
        id
        for id in {row.id for row in rows} - machine.asked.keys()
        if items[id].reason is Reason.RECEIPT_INTEGRITY_FAILURE and items[id].closed_at
    }

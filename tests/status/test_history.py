"""The status worker, and the history that it keeps."""

from collections import Counter
from datetime import timedelta, timezone

import pytest
from sqlalchemy import delete, func, update

from teddy.ambient.tables import batches
from teddy.contracts.runs import Category, Job
from teddy.errors import TeddyError
from teddy.operations import runs, status
from teddy.queues import Service
from teddy.runs.tables import changes, executions, receipts
from teddy.status import evidence
from teddy.status.tables import history, tallies
from teddy_status import audit, follow
from tests.support import outcomes
from tests.support.web import client

HOSTILE = "<script>alert('hostile')</script>"


def listed(world, profile="default", **options):
    return status.history(world.runtime, profile, **options).items


def shown(world, run_id, profile="default"):
    (item,) = (each for each in listed(world, profile) if each.run_id == run_id)
    return item.category, item.reason


def tallies_fit(world):
    counted = Counter((row.hour, row.job, row.category, row.reason) for row in world.rows(history))
    return counted == {tuple(row[:4]): row.runs for row in world.rows(tallies)}


def idle_run(world, then="1m"):
    run_id = runs.run(world.runtime, "default", Job.AMBIENT)
    world.settle()
    world.clock.advance(then)
    return run_id


def test_every_category_comes_of_real_runs(world):
    made = outcomes.one_of_each(world)

    assert made.keys() == set(Category) - {Category.UNKNOWN}
    for make, reason in outcomes.REASONS.items():
        category, run_id = make.__name__, made[make.__name__]
        assert shown(world, run_id, category) == (category, reason)
        assert world.item(run_id) in listed(world, category, category=Category(category))
    assert status.fleet(world.runtime).categories.keys() >= made.keys() - {"timed_out"}
    assert tallies_fit(world)


def test_a_run_changes_its_category_in_place(world):
    run_id = outcomes.pending(world)
    assert shown(world, run_id) == ("pending", "delivery_confirmation_pending")

    world.mirror(world.receiver.letters[-1])
    world.settle()

    assert shown(world, run_id) == ("delivered", "delivered")
    assert tallies_fit(world)


def test_only_runs_that_changed_are_read_again(world, monkeypatch):
    for _ in range(3):
        idle_run(world)
    run_id = runs.run(world.runtime, "default", Job.AMBIENT)
    world.settle(without=[Service.STATUS])
    read, gather = [], evidence.gather
    monkeypatch.setattr(evidence, "gather", lambda tx, ids: read.extend(ids) or gather(tx, ids))

    follow.catch_up(world.runtime)
    follow.catch_up(world.runtime)

    assert read == [run_id]
    assert not world.rows(changes)


def test_a_sweep_catches_up_on_more_than_one_set_of_lost_nudges(world, monkeypatch):
    monkeypatch.setattr(follow, "SET_SIZE", 2)
    monkeypatch.setattr(audit, "step", lambda _: None)
    for _ in range(3):
        runs.run(world.runtime, "default", Job.AMBIENT)
        world.settle(without=[Service.STATUS])
    world.clock.advance("1m")
    page = status.history(world.runtime, "default")
    assert (page.items, page.projection.behind, page.projection.lag_seconds) == ([], True, 60)

    world.sweep(Service.STATUS)

    page = status.history(world.runtime, "default")
    assert (len(page.items), page.projection.behind) == (3, False)


def test_a_silent_worker_is_behind_even_when_nothing_runs(world):
    world.sweep()
    world.clock.advance("3m")
    assert not status.profile_status(world.runtime, "default").projection.behind
    world.clock.advance("1s")
    assert status.profile_status(world.runtime, "default").projection.behind


DAMAGE = {
    "deleted": delete(receipts),
    "altered": update(receipts).values(body=func.replace(receipts.c.body, ":1", ":2")),
    "wrong digest": update(receipts).values(digest="0" * 64),
}


@pytest.mark.parametrize("make", [outcomes.delivered, outcomes.suppressed])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_receipt_damaged_after_projection_is_unresolved(world, make, damage):
    run_id = make(world)
    assert shown(world, run_id)[0] == make.__name__

    world.execute(DAMAGE[damage])
    world.sweep(Service.STATUS)

    assert world.rows(executions, executions.c.id == run_id)[0].state == "completed"
    assert shown(world, run_id) == ("unresolved", "no_valid_receipt")
    assert [each.run_id for each in status.fleet(world.runtime).attention] == [run_id]
    assert tallies_fit(world)


def test_an_ambient_run_that_lost_its_batch_is_unresolved(world):
    run_id = outcomes.published(world)
    world.execute(delete(batches))
    world.sweep(Service.STATUS)
    assert shown(world, run_id) == ("unresolved", "no_valid_receipt")


def test_the_audit_goes_round_in_bounded_steps(world):
    for _ in range(5):
        idle_run(world)

    for _ in range(2):
        world.execute(delete(history))
        mended = []
        for _ in range(3):
            audit.step(world.runtime, size=2)
            mended.append(len(listed(world)))
        assert mended == [2, 4, 5]


def test_a_rebuild_gives_the_same_history(world):
    outcomes.one_of_each(world)
    before = world.rows(history), world.rows(tallies)
    world.execute(delete(history).filter_by(category="published"))
    world.execute(update(history).filter_by(category="sent").values(item="{", category="failed"))
    world.execute(update(history).filter_by(category="pending").values(run_id="no such run"))
    world.execute(update(tallies).values(runs=99))

    assert audit.rebuild(world.runtime) == len(before[0])
    assert (world.rows(history), world.rows(tallies)) == before


def test_a_cursor_neither_skips_nor_repeats_while_runs_arrive(world):
    earlier = [idle_run(world, then) for then in ["0s", "0s", "0s", "1s", "0s", "1h", "1s"]]
    seen, cursor = [], None

    for _ in range(4):
        page = status.history(world.runtime, "default", cursor=cursor, limit=2)
        seen, cursor = seen + page.items, page.next
        idle_run(world)

    assert cursor is None
    assert sorted(item.run_id for item in seen) == sorted(earlier)
    assert seen == sorted(seen, key=lambda item: item.queued_at, reverse=True)


def test_filters_choose_by_job_and_category_within_one_profile(world):
    scene, silent = outcomes.published(world), outcomes.suppressed(world)
    another_scene, idle = idle_run(world), idle_run(world)
    outcomes.suppressed(world, "other")

    def ids(**filters):
        return {item.run_id for item in listed(world, **filters)}

    assert ids(job=Job.DREAMING) == {silent}
    assert ids(category=Category.SUPPRESSED) == {silent, idle}
    assert ids(job=Job.AMBIENT, category=Category.SUPPRESSED) == {idle}
    assert ids(job=Job.AMBIENT) == {scene, another_scene, idle}


@pytest.mark.parametrize("cursor", ["yesterday", "1_", "9" * 18 + "_a", "1_a' OR 1=1", "\0"])
def test_a_made_up_cursor_is_refused(world, cursor):
    with pytest.raises(TeddyError, match="cursor"):
        listed(world, cursor=cursor)


def test_mixed_offsets_sort_by_instant(world):
    made = []
    for hours in (14, -11, 5.75, -3.5, 0):
        world.clock.now = world.now.astimezone(timezone(timedelta(hours=hours)))
        made.append(idle_run(world))

    assert [item.run_id for item in listed(world)] == made[::-1]


def test_the_week_follows_the_profiles_own_days(world):
    world.configure(timezone="Pacific/Auckland")
    world.clock.advance_to("23:59", "Pacific/Auckland")
    late, early = idle_run(world, "2m"), idle_run(world)

    days = status.week(world.runtime, "default").days

    assert [[run.run_id for run in day.runs] for day in days] == [*[[]] * 5, [late], [early]]


@pytest.mark.parametrize("make", [outcomes.published, outcomes.suppressed])
@pytest.mark.parametrize(
    ("column", "field"), [("job", "job"), ("state", "reason"), ("fault", "fault")]
)
def test_a_hostile_string_in_the_ledger_shows_as_unknown(world, make, column, field):
    run_id, web = make(world), client(world)
    world.execute(update(executions).filter_by(id=run_id).values({column: HOSTILE}))
    world.sweep(Service.STATUS)

    (item,) = web.get("/v1/profiles/default/history").json()["items"]
    assert item[field] == "unknown"
    assert_nowhere(web, run_id)


@pytest.mark.parametrize("column", ["job", "category", "reason", "item", "run_id"])
def test_a_hostile_string_in_the_history_is_never_shown_and_is_mended(world, column):
    run_id = outcomes.suppressed(world)
    world.execute(update(history).values({column: HOSTILE}))
    assert_nowhere(client(world), run_id)

    world.sweep(Service.STATUS)
    assert listed(world) == [world.item(run_id)]


def assert_nowhere(web, run_id):
    here = "/profiles/default"
    api = ("status", "history", "week", f"runs/{run_id}", f"runs/{run_id}/explanation")
    pages = (here, f"{here}/runs/{run_id}", "/fleet", "/metrics", "/v1/status")
    for path in (*pages, *(f"/v1{here}/{each}" for each in api)):
        assert "hostile" not in web.get(path).raise_for_status().text, path

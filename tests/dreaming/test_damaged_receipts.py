"""A pending receipt that cannot be believed stops all sending until an operator decides."""

import pytest
from sqlalchemy import delete, func, update

from teddy.contracts.receipts import Decision
from teddy.contracts.values import digest_of_canonical
from teddy.dreaming.tables import handoffs
from teddy.operations import control
from teddy.queues import Service
from teddy.runs.tables import receipts
from tests.support.outreach import (
    hand_off,
    more_news,
    outcome,
    pointer,
    revisions,
    rewrite,
    send,
    with_news,
)

DAMAGED = ("unresolved", "receipt_integrity_failure")


def malform(world, last):
    body = '{"run_id": '
    stored = update(receipts).filter_by(revision=last.revision)
    world.execute(stored.values(body=body, digest=digest_of_canonical(body)))


DAMAGE = {
    "missing": lambda world, _: world.execute(delete(receipts)),
    "latest missing": lambda world, last: world.execute(
        delete(receipts).filter_by(revision=last.revision)
    ),
    "malformed": malform,
    "altered": lambda world, _: world.execute(
        update(receipts).values(body=func.replace(receipts.c.body, "chat", "chit"))
    ),
    "altered with its digest": lambda world, last: rewrite(world, last, source_count=7),
}


@pytest.mark.parametrize("sent", [False, True], ids=["waiting", "sent"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_the_handoff_stays_pending_and_nothing_is_sent_until_resolve(world, damage, sent):
    with_news(world)
    run_id = send(world)["run_id"] if sent else hand_off(world)
    DAMAGE[damage](world, revisions(world, run_id)[-1])

    world.sweep(Service.DELIVERY)
    assert outcome(world, run_id) == DAMAGED
    more_news(world, then="3d")  # Past every deadline.
    world.sweep(Service.DELIVERY)
    assert outcome(world, world.dream().run_id) == outcome(world, run_id) == DAMAGED
    assert pointer(world).pending
    assert (len(world.receiver.letters), len(world.model.briefs)) == (sent, 1)

    assert control.resolve(world.runtime, "default").run_id == run_id
    assert world.item(run_id).reason == "resolved_by_operator"
    assert revisions(world, run_id)[-1].decision == "assume_sent"
    following = send(world)
    assert world.receiver.letters[sent:] == [following]
    assert following["run_id"] != run_id


def test_a_mirror_does_not_lift_the_failure(world):
    with_news(world)
    letter = send(world)
    DAMAGE["altered"](world, None)
    world.mirror(letter)
    world.settle()
    assert outcome(world, letter["run_id"]) == DAMAGED


def test_a_text_that_was_altered_in_the_outbox_is_not_sent(world):
    with_news(world)
    run_id = hand_off(world)
    world.execute(update(handoffs).values(text="Something else."))
    world.sweep(Service.DELIVERY)
    assert outcome(world, run_id) == DAMAGED
    assert not world.receiver.requests


def test_one_damaged_profile_holds_up_no_other(world):
    for name in ("a", "b"):
        with_news(world, name)
    damaged, healthy = hand_off(world, "a"), hand_off(world, "b")
    world.execute(delete(receipts).filter_by(run_id=damaged))
    world.sweep(Service.DELIVERY)
    assert [letter["run_id"] for letter in world.receiver.letters] == [healthy]


@pytest.mark.parametrize(
    ("decision", "next_reason"),
    [
        (Decision.ASSUME_SENT, "cooldown"),
        (Decision.ASSUME_NOT_SENT, "delivery_confirmation_pending"),
    ],
)
def test_the_decision_says_whether_the_message_counts(world, decision, next_reason):
    with_news(world)
    send(world)
    control.resolve(world.runtime, "default", decision)
    more_news(world)
    assert world.dream().reason == next_reason

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from teddy.contracts.profile import ProfileSettings
from teddy.contracts.values import FOREVER, Mark
from teddy.dreaming.rules.gates import Situation, closed_gates
from teddy.dreaming.rules.handoffs import Pointer
from teddy.profiles.rules.outreach import Outreach


@pytest.mark.parametrize(
    ("damaged", "of_pointer"),
    [(True, "receipt_integrity_failure"), (False, "delivery_confirmation_pending")],
)
def test_with_everything_against_it_every_gate_holds_in_order(damaged, of_pointer):
    night = datetime.now(UTC).replace(hour=23)
    situation = Situation(
        settings=ProfileSettings(timezone="UTC"),
        outreach=replace(Outreach(), backoff_until=FOREVER),
        newest_source=Mark(),
        owner_wrote_at=night - timedelta(minutes=1),
        paused_until=FOREVER,
        another_run_live=True,
        pointer=Pointer("run", "digest", pending=True, damaged=damaged),
        has_model=False,
        maybe_sent=[night, night],
        has_occasion=False,
        origin=None,
    )
    assert list(closed_gates(situation, night)) == [
        "paused",
        "lock_held",
        of_pointer,
        "model_not_configured",
        "quiet_hours",
        "daily_limit",
        "cooldown",
        "awaiting_reply",
        "user_active",
        "no_new_sources",
        "no_origin",
        "model_backoff",
    ]

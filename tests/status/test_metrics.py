import math
import re
from pathlib import Path

import yaml
from prometheus_client.parser import text_string_to_metric_families

from teddy.operations import control
from teddy.queues import Service
from tests.support import outcomes
from tests.support.web import client, issue

ROOT = Path(__file__).parents[2]
NAMES = re.compile(r"\bteddy_[a-z_]+")


def scrape(world):
    """By name and the values of the labels, in their alphabetical order."""
    text = client(world).get("/metrics").raise_for_status().text
    return {
        (sample.name, *(value for _, value in sorted(sample.labels.items()))): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }


def test_the_alert_rules_and_the_manual_name_the_metrics_that_exist(world):
    served = {name for name, *_ in scrape(world)}
    groups = yaml.safe_load((ROOT / "k8s/monitoring/rules.yaml").read_text())["groups"]
    used = set(NAMES.findall(" ".join(rule["expr"] for each in groups for rule in each["rules"])))

    assert used
    assert used <= served
    assert served <= set(NAMES.findall((ROOT / "docs/operator/monitoring.md").read_text()))


def test_profiles_add_no_series(world):
    before = scrape(world)
    outcomes.delivered(world, "someone")
    outcomes.unresolved(world, "another")

    after = scrape(world)
    assert after.keys() == before.keys()
    assert after["teddy_runs", "delivered", "dreaming"] == 1
    assert (before["teddy_integrity_failures",], after["teddy_integrity_failures",]) == (0, 1)


def test_work_that_waits_shows_its_age(world):
    assert scrape(world)["teddy_service_last_sweep_age_seconds", "status"] == math.inf
    world.sweep()
    world.talk()
    world.settle(without=[Service.PROPOSAL, Service.STATUS])
    world.clock.advance("20m")

    stalled = scrape(world)
    assert stalled["teddy_queued_runs", "ambient"] == 1
    assert stalled["teddy_oldest_waiting_seconds",] == 1200
    assert stalled["teddy_projection_lag_seconds",] == 1200
    assert stalled["teddy_service_last_sweep_age_seconds", "proposal"] == 1200

    world.sweep()
    assert [key for key, value in scrape(world).items() if value] == [
        ("teddy_runs", "published", "ambient")
    ]


def test_a_dead_scheduler_does_not_look_like_an_idle_fleet(world):
    world.talk()
    world.clock.advance("1m")
    assert scrape(world)["teddy_oldest_waiting_seconds",] == 60


def test_the_breaker_and_the_pause_show(world):
    world.model.stop()
    world.talk()
    world.settle()
    control.pause(world.runtime, None)

    found = scrape(world)
    assert (found["teddy_breaker_open",], found["teddy_paused",]) == (1, 1)


def test_metrics_need_their_own_scope(world):
    world.restart(metrics_token="scraper")
    tokens = {
        None: 401,
        issue(world, "status", profile=None).token: 403,
        issue(world, "metrics", profile=None).token: 200,
        "scraper": 200,
    }
    assert {token: client(world, token).get("/metrics").status_code for token in tokens} == tokens

from contextlib import suppress

from teddy.queues import Service
from teddy.queues.broker import Broker
from teddy.settings import Settings
from teddy.workers import tasks


def test_worker_that_holds_a_nudge_when_redis_goes_away_can_let_go_of_its_connection(
    redis, tmp_path, monkeypatch, caplog
):
    monkeypatch.setattr("kombu.transport.virtual.Channel.do_restore", True)
    tasks.forget_nudges_in_hand()
    broker = Broker(Settings(home=tmp_path, broker_url=redis.url))
    broker.nudge(Service.HEARTBEAT)
    connection = broker.app.connection_for_read()
    in_hand = []
    connection.default_channel.basic_consume(Service.HEARTBEAT.queue, False, in_hand.append, "tag")
    connection.drain_events(timeout=60)
    connection.channel().basic_consume(Service.STATUS.queue, False, in_hand.append, "other")
    connection.transport.cycle.on_poll_start()  # Like a worker, it waits on several channels.
    assert in_hand
    redis.stop()

    # As Celery's consumer does before it connects again. Any other error ends the worker.
    with suppress(Exception):
        connection.collect()
    with suppress(*connection.connection_errors):
        connection.close()
    assert [each.message for each in caplog.records if each.levelname == "ERROR"] == []

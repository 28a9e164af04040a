"""The cycle as a queued DBOS workflow, for one profile or a set. Run, it is a worker."""

import sys
import threading
from collections.abc import Iterable, Sequence

import httpx2
from dbos import DBOS, DBOSClient, SQLAlchemyDatasource
from pydantic_core import to_json

from benchmarks.speed import cycle
from teddy.db.database import Transaction
from teddy.models.chat import Chat
from teddy.runs.model_calls import Call
from teddy.settings import load_settings

_QUEUE = "cycles"


def enqueue(database_url: str, sets: Iterable[Sequence[int]]) -> None:
    """A workflow for each set of profile ids."""
    client = DBOSClient(system_database_url=database_url)
    for ids in sets:
        client.enqueue({"workflow_name": "scene_cycle", "queue_name": _QUEUE}, list(ids))
    client.destroy()


def _work(concurrency: int, poll_seconds: float) -> None:
    settings = load_settings()
    assert settings.database_url
    url = settings.database_url.get_secret_value()
    DBOS(config={"name": "rival", "system_database_url": url, "log_level": "ERROR"})
    source = SQLAlchemyDatasource.create(url, {"pool_size": concurrency})
    transaction = source.transaction(isolation_level="READ COMMITTED")
    model = httpx2.Client(base_url=str(settings.model_url), trust_env=False)

    def tx() -> Transaction:
        return Transaction(source.sql_session().connection(), None)

    def answer(chat: Chat) -> str:
        schema = {"name": chat.name, "strict": True, "schema": chat.schema}
        request = {
            "model": settings.model,
            "messages": chat.messages,
            "response_format": {"type": "json_schema", "json_schema": schema},
        }
        reply = model.post("chat/completions", content=to_json(request)).json()
        return reply["choices"][0]["message"]["content"]

    @transaction
    def claim(profile_ids: list[int]) -> list[Call]:
        return cycle.claim(settings, tx(), profile_ids)

    @DBOS.step()
    def ask(calls: list[Call]) -> dict[str, str]:
        """One step for the whole set, so that DBOS stores one checkpoint."""
        return {call.run_id: answer(call.request) for call in calls}

    @transaction
    def publish(profile_ids: list[int], answers: dict[str, str]) -> None:
        cycle.publish(settings, tx(), profile_ids, answers)

    @transaction
    def project(run_ids: list[str]) -> None:
        cycle.project(tx(), run_ids)

    @DBOS.workflow(name="scene_cycle")
    def scene_cycle(profile_ids: list[int]) -> None:
        answers = ask(claim(profile_ids))
        publish(profile_ids, answers)
        project(list(answers))

    DBOS.launch()
    print("launched", flush=True)
    sys.stdin.readline()
    DBOS.register_queue(_QUEUE, worker_concurrency=concurrency, polling_interval_sec=poll_seconds)
    threading.Event().wait()


if __name__ == "__main__":
    _work(int(sys.argv[1]), float(sys.argv[2]))

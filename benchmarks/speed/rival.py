"""The cycle as a DBOS workflow a profile, taken from a DBOS queue. Run, it is a worker."""

import sys
import threading
from collections.abc import Iterable

import openai
from dbos import DBOS, DBOSClient, SQLAlchemyDatasource
from pydantic_core import to_json

from benchmarks.speed import cycle
from teddy.db.database import Transaction
from teddy.models.chat import Chat
from teddy.runs.calls import Call
from teddy.settings import load_settings

_QUEUE = "cycles"


def enqueue(database_url: str, profile_ids: Iterable[int]) -> None:
    client = DBOSClient(system_database_url=database_url)
    for profile_id in profile_ids:
        client.enqueue({"workflow_name": "scene_cycle", "queue_name": _QUEUE}, profile_id)
    client.destroy()


def _work(concurrency: int, poll_seconds: float) -> None:
    settings = load_settings()
    assert settings.database_url
    url = settings.database_url.get_secret_value()
    DBOS(config={"name": "rival", "system_database_url": url, "log_level": "ERROR"})
    source = SQLAlchemyDatasource.create(url, {"pool_size": concurrency})
    transaction = source.transaction(isolation_level="READ COMMITTED")
    model = openai.OpenAI(base_url=str(settings.model_url), api_key="none", max_retries=0)

    def tx() -> Transaction:
        return Transaction(source.sql_session().connection(), None)

    @transaction
    def claim(profile_id: int) -> Call:
        return cycle.claim(settings, tx(), [profile_id])[0]

    @DBOS.step()
    def ask(chat: Chat) -> str:
        schema = {"name": chat.name, "strict": True, "schema": chat.schema}
        request = {
            "model": settings.model,
            "messages": [
                {"role": "system", "content": chat.instructions},
                {"role": "user", "content": chat.data},
            ],
            "response_format": {"type": "json_schema", "json_schema": schema},
        }
        reply = model.post("/chat/completions", cast_to=object, content=to_json(request))
        return reply["choices"][0]["message"]["content"]

    @transaction
    def publish(profile_id: int, run_id: str, answer: str) -> None:
        cycle.publish(settings, tx(), [profile_id], {run_id: answer})

    @transaction
    def project(run_id: str) -> None:
        cycle.project(tx(), [run_id])

    @DBOS.workflow(name="scene_cycle")
    def scene_cycle(profile_id: int) -> None:
        call = claim(profile_id)
        publish(profile_id, call.run_id, ask(call.request))
        project(call.run_id)

    DBOS.launch()
    print("launched", flush=True)
    sys.stdin.readline()
    DBOS.register_queue(_QUEUE, worker_concurrency=concurrency, polling_interval_sec=poll_seconds)
    threading.Event().wait()


if __name__ == "__main__":
    _work(int(sys.argv[1]), float(sys.argv[2]))

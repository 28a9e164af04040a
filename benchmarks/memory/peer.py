"""Recall against open-source Mem0 on LoCoMo: `python -m benchmarks.memory.peer FOLDER`.

Both use Teddy's encoder and no language model, in this process, on files. Mem0 gets whichever
of its setups does best on the conversations that Teddy was tuned on.
"""

import argparse
import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from pathlib import Path
from types import SimpleNamespace

from benchmarks.memory import recall
from benchmarks.memory.recall import Ask, Score
from teddy.contracts.messages import Message
from teddy.language.function_words import ASKING_WORDS, FUNCTION_WORDS
from teddy.models import encoders
from teddy.settings import Settings

System = Callable[[str, list[Message]], AbstractContextManager[Ask]]
"""Takes a conversation in, in an empty folder."""


@dataclass
class Result:
    scores: list[Score] = field(default_factory=list)
    query_seconds: list[float] = field(default_factory=list)
    messages: int = 0
    intake_seconds: float = 0

    @property
    def quality(self) -> list[float]:
        return [statistics.fmean(each) for each in zip(*self.scores, strict=True)]

    def __str__(self) -> str:
        first, in_ten = self.quality
        return (
            f"{len(self.scores)} questions, first session {first:.3f}, in ten {in_ten:.3f},"
            f" a query {1_000 * statistics.median(self.query_seconds):.1f} ms,"
            f" intake {self.messages / self.intake_seconds:.0f} messages/s"
        )

    def add(self, system: System, folder: Path) -> None:
        said = [Message(**line) for line in recall.lines(folder / "messages.jsonl")]
        began = time.perf_counter()
        with tempfile.TemporaryDirectory() as home, system(home, said) as ask:
            self.intake_seconds += time.perf_counter() - began
            self.messages += len(said)
            for line in recall.lines(folder / "questions.jsonl"):
                began = time.perf_counter()
                found = ask(line["question"])
                self.query_seconds.append(time.perf_counter() - began)
                self.scores.append(recall.mark(said, found, line["evidence"]))


def teddy(settings: Settings, home: str, said: list[Message]) -> AbstractContextManager[Ask]:
    return recall.recalling(settings, f"sqlite:///{home}/teddy.db", "peer", said)


@contextmanager
def mem0(
    settings: Settings, unit: str, keywords: bool, home: str, said: list[Message]
) -> Iterator[Ask]:
    """A memory is one exchange or one message. Either way, ten exchanges are the answer."""
    memory = open_mem0(settings, home, keywords)
    text_of = {message.id: message.text for message in said}
    exchanges = list(recall.exchanges(said).values())
    for number, ids in enumerate(exchanges):
        texts = [text_of[id] for id in ids]
        contents = texts if unit == "message" else ["\n".join(texts)]
        messages = [{"role": "user", "content": each} for each in contents]
        memory.add(messages, user_id="owner", metadata={"exchange": number}, infer=False)

    def ask(question: str) -> list[str]:
        most = 20 if unit == "message" else 10
        found = memory.search(question, top_k=most, filters={"user_id": "owner"}, threshold=0)
        numbers = dict.fromkeys(each["metadata"]["exchange"] for each in found["results"])
        return [id for number in list(numbers)[:10] for id in exchanges[number]]

    yield ask
    memory.vector_store.client.close()


def open_mem0(settings: Settings, home: str, keywords: bool):
    from fastembed.sparse.bm25 import Bm25
    from mem0 import Memory

    encoder = encoders.for_memory(settings, fetch=True)
    unused = {"config": {"api_key": "none", "openai_base_url": "http://127.0.0.1:9/never-asked"}}
    store = {"path": f"{home}/qdrant", "embedding_model_dims": 384, "on_disk": True}
    memory = Memory.from_config(
        {
            "llm": unused,
            "embedder": unused,
            "vector_store": {"provider": "qdrant", "config": store},
            "history_db_path": f"{home}/history.db",
        }
    )
    memory.embedding_model = SimpleNamespace(
        embed=lambda text, _: encoder.read(text).layers[-1].tolist()
    )
    # Mem0 would download a list of stop words for this, so it is given Teddy's.
    stop_words = {*FUNCTION_WORDS["en"], *ASKING_WORDS}
    memory.vector_store._bm25_encoder = keywords and Bm25(
        "Qdrant/bm25", cache_dir=home, specific_model_path=home, stopwords=stop_words
    )
    return memory


def compare(systems: dict[str, System], folders: list[Path]) -> dict[str, Result]:
    """They take turns, so that a slow minute slows them all."""
    results = {name: Result() for name in systems}
    for folder, name in product(folders, systems):
        results[name].add(systems[name], folder)
    for name, result in results.items():
        print(f"  {name}: {result}", flush=True)
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    folders = sorted(file.parent for file in options.folder.glob("*/questions.jsonl"))
    if not folders:
        parser.error(f"{options.folder} holds no conversations")
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(MEM0_TELEMETRY="False", MEM0_DIR=home)  # Read when it is imported.
        settings = Settings(home=home)
        setups = {
            f"Mem0 by {unit}{', with keywords' * keywords}": partial(mem0, settings, unit, keywords)
            for unit, keywords in product(("exchange", "message"), (False, True))
        }
        print("tuned on")
        tried = compare(setups, [each for each in folders if each.name in recall.TUNED_ON])
        best = max(tried, key=lambda name: sum(tried[name].quality))
        for _ in range(options.repeats):
            print("not tuned on")
            rest = [each for each in folders if each.name not in recall.TUNED_ON]
            compare({"Teddy": partial(teddy, settings), best: setups[best]}, rest)


if __name__ == "__main__":
    main()

"""A profile of 200,000 sources on SQLite: an upgrade, disk, recall, a backup and an export.

The sources and their index rows are written as the last release's schema has them, and then
migrated. Each is one of the texts of `recall`, which the encoder reads once.
"""

import random
from datetime import UTC, datetime, timedelta

from benchmarks.speed import recall
from benchmarks.speed.report import Report
from benchmarks.speed.stage import Servers, Stage, on_sqlite, seconds_of
from teddy import schema
from teddy.conversations.tables import sources
from teddy.db.sets import split
from teddy.memory.index import documents, sketches
from teddy.memory.index.tables import indexes, source_index
from teddy.models import encoders
from teddy.profiles import profiles
from teddy.settings import Settings

_RELEASED_SCHEMA = "0015"
_SALT = "large"
_ENTRIES = 5_000


def measure(_: Servers, report: Report) -> None:
    """One sample, since filling takes most of the time."""
    encoder = recall.Remembering(encoders.for_memory(Settings(), fetch=True))
    size = report.size(200_000)
    with on_sqlite(migrated=False) as stage:
        _fill(stage, size, encoder)
        report.say("an upgrade, s", _command(stage, "migrate"))
        report.say("disk for each source, KB", stage.runtime.db.file.stat().st_size / size / 1e3)
        stage.sql("UPDATE indexes SET chosen = encoder")
        recall.add_entries(stage, "default", report.size(_ENTRIES))
        recall.index(stage, encoder, 100)
        stage.cluster.serve("web")
        for route in recall.ROUTES:
            report.say(f"{route}, p95, ms", recall.p95(recall.asking(stage, route, "default")))
        for command, name in (("backup", "teddy.backup"), ("export", "teddy.zip")):
            file = stage.cluster.folder / name
            report.say(f"{command}, s", _command(stage, command, str(file)))
            report.say("its file, MB", file.stat().st_size / 1e6)


def _fill(stage: Stage, size: int, encoder) -> None:
    now, pick = datetime.now(UTC), random.Random(1).choice
    described = {
        texts: documents.describe(
            documents.Document(source_index, 1, 0, 0, now, texts), _SALT, encoder
        )
        for texts in recall.exchanges()
    }
    with stage.runtime.db.write() as tx:
        schema.upgrade(tx, _RELEASED_SCHEMA)
        profiles.create_default(tx)
        tx.insert_all(indexes, [{"profile_id": 1, "salt": _SALT, "encoder": encoder.tag}])
    for ids in split(range(1, size + 1), 5_000):
        said, indexed = [], []
        for id in ids:
            texts, at = pick(recall.exchanges()), now - timedelta(days=3_650) * (1 - id / size)
            row, own, session = described[texts], {"id": id, "profile_id": 1}, id // 8
            vector, _ = documents.split(row["vectors"])
            sketch = sketches.write(id, session, at, row["terms"].count(" "), vector)
            sides = {"user_text": texts[0], "assistant_text": texts[1]}
            said.append(own | sides | {"session_id": session, "completed_at": at, "arrived_at": at})
            indexed.append(row | own | {"sketch": sketch, "waiting": False, "encoder": encoder.tag})
        with stage.runtime.db.write() as tx:
            tx.insert_all(sources, said)
            tx.insert_all(source_index, indexed)


def _command(stage: Stage, *arguments: str) -> float:
    def run() -> None:
        assert stage.cluster.start("teddy", *arguments).wait() == 0, f"{arguments[0]} failed"

    return seconds_of(run)

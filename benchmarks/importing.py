"""Times `teddy import` of a generated ChatGPT export into an empty SQLite home.

Usage: .venv/bin/python -m benchmarks.importing 100 1000    (sizes in MB)
"""

import json
import os
import random
import subprocess
import sys
import time
import uuid
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.exports import chatgpt_conversation

WORDS = ["the", "radio", "hums", "when", "it", "is", "warm", "so", "check", "each", "capacitor"]


def write_export(file: Path, megabytes: int) -> None:
    """Conversations of ten exchanges, with short questions and long replies."""
    chance = random.Random(0)
    texts = [" ".join(chance.choices(WORDS, k=words)) for words in [40, 360] * 10]
    with file.open("w") as export:
        separator = "["
        while export.tell() < megabytes * 10**6:
            key = str(uuid.UUID(int=chance.getrandbits(128)))
            export.write(separator + json.dumps(chatgpt_conversation(*texts, key=key)))
            separator = ","
        export.write("]")


def measure(folder: Path, megabytes: int) -> str:
    write_export(folder / "conversations.json", megabytes)
    environment = {name: value for name, value in os.environ.items() if "TEDDY_" not in name}
    command = [sys.executable, "-m", "teddy_cli", "import", "conversations.json", "--json"]
    started = time.monotonic()
    with subprocess.Popen(
        command, cwd=folder, env=environment | {"TEDDY_HOME": "home"}, stdout=subprocess.PIPE
    ) as process:
        usage = os.wait4(process.pid, 0)[2]
        report = json.load(process.stdout)
    seconds = time.monotonic() - started
    return (
        f"{megabytes:,} MB: {report['sources_added']:,} sources in {seconds:.0f} s,"
        f" {usage.ru_utime + usage.ru_stime:.0f} s of CPU, peak {usage.ru_maxrss / 1024:.0f} MiB"
    )


if __name__ == "__main__":
    for size in sys.argv[1:]:
        with TemporaryDirectory() as folder:
            print(measure(Path(folder), int(size)), flush=True)

"""Running the outside programs that check the deployment files."""

import subprocess
from pathlib import Path

from tests.support.needs import need
from tests.support.servers import program

ROOT = Path(__file__).parents[2]


def run(name, *arguments, check=True, **options):
    command = [need(program(name), name), *map(str, arguments)]
    options = {"cwd": ROOT, "capture_output": True, "text": True, "timeout": 300} | options
    done = subprocess.run(command, **options)
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done

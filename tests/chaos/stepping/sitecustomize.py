"""On the PYTHONPATH, it keeps a process's clock as many seconds ahead as CLOCK_FILE says."""

import os
import threading
import time
from pathlib import Path

import time_machine

_clock, _ahead = time_machine.travel(time.time()).start(), 0.0


def _step():
    global _ahead
    wanted = float(Path(os.environ["CLOCK_FILE"]).read_text())
    _clock.shift(wanted - _ahead)
    _ahead = wanted


def _follow():
    while True:
        time.sleep(0.05)
        _step()


time.time()  # The clock runs from its first reading.
_step()
threading.Thread(target=_follow, daemon=True).start()

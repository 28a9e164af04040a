"""Feeds Teddy's own parsers damaged input. Prints each kind of finding once, and exits 1 on any."""

import argparse
import resource
import signal
import sys
import time
import traceback
from contextlib import suppress
from random import Random

from teddy.errors import TeddyError
from tests.fuzz.targets import TARGETS

_SECONDS_AN_INPUT = 2
_MOST_BYTES = 4 << 30


def _too_slow(*_):
    raise TimeoutError(f"over {_SECONDS_AN_INPUT} s of processor time")


parser = argparse.ArgumentParser("scripts/fuzz", description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(TARGETS))
parser.add_argument("--seconds", type=int, default=60, help="for each parser")
parser.add_argument("--seed", type=int, default=1)
options = parser.parse_args()
resource.setrlimit(resource.RLIMIT_AS, (_MOST_BYTES, _MOST_BYTES))
signal.signal(signal.SIGPROF, _too_slow)

found = set()
for name in options.names or TARGETS:
    make, check = TARGETS[name]
    chance, end, count = Random(options.seed), time.monotonic() + options.seconds, 0
    while time.monotonic() < end:
        given, count = make(chance), count + 1
        try:
            signal.setitimer(signal.ITIMER_PROF, _SECONDS_AN_INPUT)
            with suppress(TeddyError):
                check(*given)
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            own = [each for each in frames if "site-packages" not in each.filename]
            last = own[-2 if isinstance(error, TimeoutError) else -1]
            if (place := f"{last.filename}:{last.lineno}") not in found:
                found.add(place)
                print(f"{place}: {error!r:.200}\n  of {given!r:.700}", flush=True)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    print(f"{name}: {count:,} inputs", flush=True)
sys.exit(bool(found))

"""Measures the embedded proposer's memory and speed: `python -m benchmarks.scenes.memory`."""

import random
import time
from statistics import median

import psutil

from teddy.contracts.ambient import SIDE_LENGTH
from teddy.models.encoder_files import locate

PACKETS = 200


def resident() -> str:
    return f"{psutil.Process().memory_info().rss / 1e6:.0f} MB"


def main() -> None:
    folder = locate(None, progress=True)
    print(f"Python and Teddy's contracts: {resident()}")

    # Imported here, since NumPy, ONNX Runtime and the tokenizer are part of what is measured.
    from benchmarks.scenes import corpus
    from teddy.language.scene.proposer import EmbeddedProposer

    proposer = EmbeddedProposer(folder)
    print(f"with the proposer loaded: {resident()}")

    sides = [side for one in corpus.packets("training") for pair in one.exchanges for side in pair]
    chance = random.Random(0)

    def longest() -> str:
        return " ".join(chance.sample(sides, 80))[:SIDE_LENGTH]

    seconds = []
    for _ in range(PACKETS):
        packet = corpus.Example(tuple((longest(), longest()) for _ in range(5)), {}).packet()
        started = time.process_time()
        proposer.propose(packet)
        seconds.append(time.process_time() - started)
    print(f"after {PACKETS} packets of five longest sources: {resident()}")
    print(f"CPU time a packet: {median(seconds):.2f} s; threads: {psutil.Process().num_threads()}")


if __name__ == "__main__":
    main()

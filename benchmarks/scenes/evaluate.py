"""Scores the embedded proposer: `python -m benchmarks.scenes.evaluate [--held-out]`."""

import argparse
import json
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from statistics import fmean

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from benchmarks.scenes import corpus
from benchmarks.scenes.corpus import Example
from benchmarks.scenes.train import default_reader, train
from teddy.contracts.ambient import Proposal
from teddy.language.scene.categories import FIELDS
from teddy.language.scene.heads import Weights
from teddy.language.scene.proposer import propose
from teddy.models.bert import Bert
from teddy.models.encoder import Read, Reading, ends

Answer = tuple[Example, Proposal]

FOLDS = 5


def cross_validated(read: Read) -> list[Answer]:
    """Each training packet's answer, from weights that saw no packet of its topic."""
    packets = corpus.packets("training")
    topics = sorted({packet.topic for packet in packets})
    answers = []
    for fold in range(FOLDS):
        hidden = topics[fold::FOLDS]
        weights = train([packet for packet in packets if packet.topic not in hidden], read)
        answers += answer([packet for packet in packets if packet.topic in hidden], read, weights)
    return answers


def answer(examples: Sequence[Example], read: Read, weights: Weights) -> list[Answer]:
    return [(example, propose(example.packet(), read, weights)) for example in examples]


def accuracy(answers: Sequence[Answer], field: str) -> float:
    return fmean(
        getattr(proposal.scene, field) == example.labels[field] for example, proposal in answers
    )


def commonest(answers: Sequence[Answer], field: str) -> float:
    return max(Counter(example.labels[field] for example, _ in answers).values()) / len(answers)


def report(answers: Sequence[Answer]) -> None:
    english = [answer for answer in answers if answer[0].language == "en"]
    others = [answer for answer in answers if answer[0].language != "en"]
    print(f"{'':16}", *(f"{name:>9}" for name in ("packets", *FIELDS, "all")))
    for name, measure, part in (
        ("proposer", accuracy, answers),
        ("commonest value", commonest, answers),
        ("English", accuracy, english),
        ("other languages", accuracy, others),
    ):
        shares = [measure(part, field) for field in FIELDS]
        print(f"{name:16} {len(part):9}", *(f"{share:9.1%}" for share in (*shares, fmean(shares))))


def other_reader(repository: str) -> Read:
    config, weights, vocabulary = (
        Path(hf_hub_download(repository, name))
        for name in ("config.json", "model.safetensors", "tokenizer.json")
    )
    bert = Bert(weights, json.loads(config.read_bytes())["num_attention_heads"])
    tokenizer = Tokenizer.from_file(vocabulary).compile()

    @cache
    def read(text: str) -> Reading:
        ids = tokenizer.encode(text, padding=None, truncation=None).ids
        return Reading.of(text, bert.layers(ends(ids)))

    return read


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--held-out", action="store_true", help="the final score; never tune on it")
    parser.add_argument("--encoder", help="train on this BERT model of the hub, to compare")
    options = parser.parse_args()
    read = other_reader(options.encoder) if options.encoder else default_reader()
    if options.held_out:
        weights = train(corpus.packets("training"), read) if options.encoder else Weights.load()
        report(answer(corpus.packets("held_out"), read, weights))
    else:
        report(cross_validated(read))


if __name__ == "__main__":
    main()

"""Runs the English reader on text by real people: `python -m benchmarks.memory.real --help`."""

import argparse
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from benchmarks.memory.recall import lines
from teddy.language.reader import statements
from teddy.language.reader.inputs import Exchange
from teddy.language.reader.model import Reader
from teddy.models.encoder import Encoder
from teddy.models.encoder_files import locate
from training import prompts


def locomo(folder: Path) -> Iterator[tuple[Exchange, bool]]:
    """One conversation's exchanges, each with whether the owner's side bears a fact."""
    evidence = {id for fact in lines(folder / "facts.jsonl") for id in fact["evidence"]}
    for _, session in groupby(lines(folder / "messages.jsonl"), lambda each: each["session"]):
        asked, earlier, question = [], [], ""
        for message in session:
            if message["role"] == "user":
                asked.append(message)
            elif asked:
                text = "\n".join(each["text"] for each in asked)
                bears_a_fact = any(each["id"] in evidence for each in asked)
                yield Exchange(text, message["text"], earlier, question), bears_a_fact
                asked, earlier, question = [], [*earlier, text], message["text"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--locomo", type=Path, nargs="*", default=[], help="conversations to score")
    parser.add_argument("--prompts", type=Path, help="list the entries of the held-out prompts")
    options, reader = parser.parse_args(), Reader(Encoder(locate(None)))
    for row in prompts.held_out(options.prompts) if options.prompts else ():
        for found in statements.read(reader, Exchange(row["text"])).statements:
            print(row["id"], repr(found.text), found.asked or "", repr(row["text"][:400]), sep="\t")
    counts = Counter(
        (bool(statements.read(reader, exchange).statements), bears_a_fact)
        for folder in options.locomo
        for exchange, bears_a_fact in locomo(folder)
    )
    if right := counts[True, True]:
        found, quoted = right + counts[False, True], right + counts[True, False]
        print(f"facts found {right / found:.1%} of {found}, precision {right / quoted:.1%}")


if __name__ == "__main__":
    main()

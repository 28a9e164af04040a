"""Fine-tunes a reader. Each epoch is saved, so the same command goes on where it was stopped."""

import argparse
import time
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from teddy.language.reader import WEIGHTS
from teddy.language.reader.inputs import Input
from teddy.language.reader.outputs import COLUMNS
from teddy.models.encoder import Encoder
from teddy.models.encoder_files import BY_NAME, locate
from teddy.models.reader_network import word_vectors
from training.examples import IGNORED
from training.lessons import SEED, Batch, Lessons
from training.network import Network, export, load_exported

EPOCHS = {"english": 4, "multilingual": 4}
FROZEN_LAYERS = {"english": 0, "multilingual": 3}
RATE, HEAD_RATE, WARM_UP = 2.5e-4, 2e-3, 0.06
LOSS_WEIGHTS = {"span": 2.0, "word": 0.5, "attribute": 0.5, "link": 1.0}
REFINING = 0.4
"""Of those rates, for weights that are trained already."""
_HAS_BFLOAT16 = torch.ops.mkldnn._is_mkldnn_bf16_supported()


def _padded(rows: Sequence[Sequence[int]], filler: int = 0) -> Tensor:
    width = -(-max(map(len, rows)) // 4) * 4  # Few shapes, so that their kernels stay cached.
    return torch.tensor([[*row, *[filler] * (width - len(row))] for row in rows])


def _run(network: Network, words: Tensor, read: Sequence[Input]) -> tuple[Tensor, Tensor]:
    """Each token's scores, and each input's mean state."""
    present = _padded([[1] * len(each.ids) for each in read]).float()
    vectors = words[_padded([each.ids for each in read])].float()
    with torch.autocast("cpu", torch.bfloat16, enabled=_HAS_BFLOAT16):
        scores, states = network(vectors, _padded([each.roles for each in read]), present)
    return scores.float(), (states.float() * present[..., None]).sum(1)


def _loss(network: Network, words: Tensor, batch: Batch) -> dict[str, Tensor]:
    if isinstance(batch[0], tuple):  # Linked statements are to be nearer than the others here.
        _, states = _run(network, words, [side for pair in batch for side in pair])
        unit = functional.normalize(states)
        alike = unit[1::2] @ unit[::2].T * 12
        return {"vector": functional.cross_entropy(alike, torch.arange(len(batch)))}
    scores, _ = _run(network, words, [each.input for each in batch])
    losses = {}
    for name in batch[0].tokens:
        wanted = _padded([each.tokens[name] for each in batch], IGNORED).flatten()
        if (wanted != IGNORED).any():
            losses[name] = functional.cross_entropy(
                scores[..., COLUMNS[name]].flatten(0, 1), wanted
            )
    spans = [(row, *span) for row, each in enumerate(batch) for span in each.spans]
    if spans:
        weights = torch.zeros(len(spans), *scores.shape[:2])
        for at, (row, start, end, _) in enumerate(spans):
            weights[at, row, start:end] = 1 / (end - start)
        means = weights.flatten(1) @ scores.flatten(0, 1)
        for name in spans[0][3]:
            wanted = torch.tensor([classes[name] for *_, classes in spans])
            total = functional.cross_entropy(means[:, COLUMNS[name]], wanted, reduction="sum")
            losses[name] = total / max(len(spans), 16)
    return losses


def train(name: str, public: Path, work: Path, share: float, refine: Sequence[str]) -> Network:
    files = BY_NAME[name]
    encoder = Encoder(folder := locate(None, files), files)
    words = torch.tensor(word_vectors(folder, files))
    torch.manual_seed(SEED)
    network, lessons = Network(name), Lessons(name, encoder, public, share, refine)
    if frozen := FROZEN_LAYERS[name]:
        network.freeze(frozen)
    if refine:
        load_exported(network, WEIGHTS / f"{name}.onnx")
    quick = [*network.head.parameters(), *network.roles.parameters()]
    rest = [each for each in network.parameters() if not any(each is q for q in quick)]
    scale = REFINING if refine else 1
    groups = [{"params": rest, "top": scale * RATE}, {"params": quick, "top": scale * HEAD_RATE}]
    optimizer = torch.optim.AdamW(groups, weight_decay=0.02, fused=True)
    saved, done = work / f"{name}.pt", 0
    if saved.exists():
        done, weights, moments = torch.load(saved)
        network.load_state_dict(weights)
        optimizer.load_state_dict(moments)
    for number in range(done, EPOCHS[name]):
        torch.manual_seed(SEED + number)
        began, batches, history = time.monotonic(), lessons.epoch(number), dict[str, list]()
        for step, batch in enumerate(batches):
            progress = (number + (step + 1) / len(batches)) / EPOCHS[name]
            for group in optimizer.param_groups:
                group["lr"] = group["top"] * min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
            losses = _loss(network, words, batch)
            sum(LOSS_WEIGHTS.get(key, 0.3) * loss for key, loss in losses.items()).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            for key, loss in losses.items():
                history.setdefault(key, []).append(loss.item())
        torch.save((number + 1, network.state_dict(), optimizer.state_dict()), saved)
        means = ", ".join(f"{key} {sum(each) / len(each):.3f}" for key, each in history.items())
        print(f"epoch {number + 1}, {time.monotonic() - began:.0f} s: {means}", flush=True)
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reader", choices=BY_NAME)
    parser.add_argument("public", type=Path, help="the folder with the public prompts")
    parser.add_argument("--work", type=Path, default=Path("build/reader"), help="for saved epochs")
    parser.add_argument("--share", type=float, default=1.0, help="of the training owners")
    parser.add_argument("--to", type=Path, default=WEIGHTS, help="where the weights go")
    parser.add_argument(
        "--refine",
        nargs="+",
        default=[],
        metavar="PREFIX",
        help="go on from the shipped weights, stressing these files",
    )
    parser.add_argument("--epochs", type=int)
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    EPOCHS[options.reader] = options.epochs or EPOCHS[options.reader]
    torch.set_num_threads(options.threads)
    options.work.mkdir(parents=True, exist_ok=True)
    network = train(options.reader, options.public, options.work, options.share, options.refine)
    export(network, options.to / f"{options.reader}.onnx")


if __name__ == "__main__":
    main()

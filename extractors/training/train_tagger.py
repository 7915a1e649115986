"""Trains the network that marks what a turn tells of people, and whether it makes an earlier turn untrue."""

import argparse
import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import network
import torch
from adapting import adapt, export_adapted
from chats import people
from fitting import fit
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tagger_examples import Example, Examples
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence
from train_topics import FOLDER

from graphmem_extractors._chat import encoding
from graphmem_extractors._prose.outputs import BASE_MODEL, BASE_REVISION

_BATCH_PIECES = 560


class Tagger(nn.Module):
    def __init__(self, base: network.Encoder) -> None:
        super().__init__()
        middle = len(base.positions) // 2
        base.positions = base.positions[middle - encoding.MOST_PIECES : middle + encoding.MOST_PIECES + 1].clone()
        self.encoder = base
        self.hidden, self.out = nn.Linear(network.WIDTH, network.WIDTH), nn.Linear(network.WIDTH, encoding.OFFERS.stop)
        self.pooler, self.verdict = nn.Linear(network.WIDTH, network.WIDTH), nn.Linear(network.WIDTH, 3)

    def heads(self, states: Tensor) -> tuple[Tensor, Tensor]:
        """The base tells contradiction from entailment and neutrality, which is a start on replacement."""
        verdict = self.verdict(F.gelu(self.pooler(states[:, 0])))
        return self.out(F.gelu(self.hidden(states))), verdict[:, 0] - verdict[:, 1:].logsumexp(-1)

    def forward(self, embedded: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        tags, replaces = self.heads(self.encoder.states(embedded[None], features[None]))
        return tags[0], replaces.sigmoid()


def batches(examples: Examples, epochs: int, chance: random.Random) -> Iterator[list[Example]]:
    for _ in range(epochs):
        epoch: list[list[Example]] = [[]]
        for example in sorted(examples.epoch(), key=lambda each: len(each.encoded.pieces) + 3 * chance.random()):
            if len(epoch[-1]) * len(example.encoded.pieces) > _BATCH_PIECES:
                epoch.append([])
            epoch[-1].append(example)
        yield from chance.sample(epoch, len(epoch))


def batch_loss(words: Tensor, tagger: Tagger, batch: list[Example]) -> Tensor:
    pieces, features = (
        pad_sequence([torch.tensor(row) for row in rows], batch_first=True)
        for rows in zip(*(each.encoded for each in batch), strict=True)
    )
    embedded, padding = words[pieces].bfloat16(), (pieces == 0)[None, :, None].bfloat16() * -1e4
    tags, replaces = (each.float() for each in tagger.heads(tagger.encoder.states(embedded, features, padding)))
    losses = [
        _of_turn(each, own[: len(each.encoded.pieces)]) if each.replaces is None else _of_pair(each, own, odds)
        for each, own, odds in zip(batch, tags.unbind(), replaces.unbind(), strict=True)
    ]
    return torch.stack(losses).sum()


def _of_turn(example: Example, tags: Tensor) -> Tensor:
    boundaries, loss = torch.full((len(tags),), encoding.OUTSIDE), tags.new_zeros(())
    offers = tags[:, encoding.OFFERS].reshape(-1, 2, encoding.POINTER)
    for value in example.values:
        boundaries[value.pieces] = encoding.INSIDE
        boundaries[value.pieces[0]] = encoding.BEGINS
        mean = tags[value.pieces].mean(0)
        pointed = (offers * mean[encoding.SEEKS].reshape(2, -1)).sum(-1).T
        loss = loss + F.cross_entropy(mean[encoding.PREDICATE], torch.tensor(value.predicate))
        loss = loss + F.softplus(mean[encoding.ENDED] * (-1 if value.ended else 1))
        loss = loss + F.cross_entropy(pointed, torch.tensor(value.subject))
    return loss + 0.7 * F.cross_entropy(tags[:, encoding.BOUNDARY], boundaries, reduction="sum")


def _of_pair(example: Example, tags: Tensor, odds: Tensor) -> Tensor:
    loss = 3 * F.softplus(-odds if example.replaces else odds)
    if example.replaces:
        wanted = torch.tensor([float(place in example.stale) for place in example.old])
        stale = tags[list(example.old), encoding.STALE]
        loss = loss + 0.3 * F.binary_cross_entropy_with_logits(stale, wanted, reduction="sum")
    return loss


def _rate(name: str) -> float:
    if name.endswith(("lowered", "raised")) or name.startswith(("hidden", "out", "encoder.feature")):
        return 1.2e-3
    return 1e-4 if name.startswith(("pooler", "verdict")) else 0.0


def pretrained() -> tuple[Tagger, Tensor]:
    base, words = network.pretrained()
    tagger = Tagger(base.encoder)
    weights = load_file(hf_hub_download(BASE_MODEL, "model.safetensors", revision=BASE_REVISION))
    for own, theirs in ((tagger.pooler, "pooler.dense"), (tagger.verdict, "classifier")):
        own.load_state_dict({part: weights[f"{theirs}.{part}"] for part in ("weight", "bias")})
    adapt(tagger.encoder.layers[network.FROZEN_LAYERS :])
    return tagger, words


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=5)
    parser.add_argument("--checkpoint", type=Path, help="where to keep the weights before they are quantised")
    parser.add_argument("--start-from", type=Path, help="a checkpoint to go on from")
    args = parser.parse_args()
    torch.manual_seed(0)
    tagger, words = pretrained()
    if args.start_from:
        tagger.load_state_dict(torch.load(args.start_from))
    tokenizer = Tokenizer.from_file(hf_hub_download(BASE_MODEL, "tokenizer.json", revision=BASE_REVISION))
    chance = random.Random(args.epochs)
    examples = Examples([person for person in people() if not person.is_held_out], tokenizer, chance)
    fit(tagger, list(batches(examples, args.epochs, chance)), partial(batch_loss, words), _rate)
    if args.checkpoint:
        torch.save(tagger.state_dict(), args.checkpoint)
    theirs = {
        f"encoder.layers.{layer}.{own}": f"deberta.encoder.layer.{layer}.{name}.weight"
        for layer in range(len(tagger.encoder.layers))
        for own, name in network.RENAMED.items()
        if own not in ("mixed", "done")
    }
    inputs = {"embedded": words[:9], "features": torch.zeros(9, dtype=torch.long)}
    export_adapted(tagger, theirs, inputs, ["tags", "replaces"], FOLDER / "tagger.onnx")


if __name__ == "__main__":
    main()

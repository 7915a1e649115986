"""Trains the network that places a note by what it bears on, near the questions and requests that need it."""

import argparse
import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import planner_network
import torch
from adapting import adapt, export_adapted
from chats import Person, people
from fitting import fit
from huggingface_hub import hf_hub_download
from impersonal import paragraphs
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from graphmem_extractors._chat import encoding

FOLDER = Path(encoding.__file__).parent / "model"
_SHARPNESS = 20.0
_IMPERSONAL = 2  # for each person
_AT_ONCE = 14  # texts of like length


class Topics(nn.Module):
    def __init__(self, base: planner_network.Scorer) -> None:
        super().__init__()
        self.position, self.normed, self.layers = base.position, base.normed, base.layers
        self.signs = nn.Linear(2 * planner_network.WIDTH, 3)

    def pooled(self, embedded: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        """Unit vectors, and the odds that each text tells a personal fact, changes something, and will be needed."""
        x = self.normed(embedded + self.position.weight[: embedded.shape[1]])
        for layer in self.layers:
            x = layer(x, (present[:, None, None, :] - 1) * 1e4)
        mean = (x * present[..., None]).sum(1) / present.sum(1, keepdim=True)
        most = (x + (present[..., None] - 1) * 1e4).max(1).values
        return F.normalize(mean, dim=-1), self.signs(torch.cat([x[:, 0], most], -1))

    def forward(self, embedded: Tensor) -> tuple[Tensor, Tensor]:
        vectors, signs = self.pooled(embedded[None], torch.ones_like(embedded[None, :, 0]))
        return vectors[0], signs[0].sigmoid()


class Batch(NamedTuple):
    person: Person
    pieces: list[list[int]]  # of the turns, of what is asked, and of some impersonal prose


def batches(chosen: Sequence[Person], epochs: int, pieces_of: Callable[[str], list[int]]) -> Iterator[Batch]:
    chance, impersonal = random.Random(0), paragraphs()
    for _ in range(epochs):
        for person in chance.sample(chosen, len(chosen)):
            texts = [each.text for each in (*person.turns, *person.asked, *chance.sample(impersonal, _IMPERSONAL))]
            yield Batch(person, [encoding.for_topic(pieces_of(text)) for text in texts])


def embedded(words: Tensor, network: Topics, pieces: list[list[int]]) -> tuple[Tensor, Tensor]:
    order = torch.tensor([len(each) for each in pieces]).argsort()
    found, dtype = [], network.signs.weight.dtype
    for some in order.split(_AT_ONCE):
        rows = pad_sequence([torch.tensor(pieces[number]) for number in some], batch_first=True)
        found.append(network.pooled(words[rows].to(dtype), (rows > 0).to(dtype)))
    vectors, signs = (torch.cat(each).float()[order.argsort()] for each in zip(*found, strict=True))
    return vectors, signs


def batch_loss(words: Tensor, network: Topics, batch: Batch) -> Tensor:
    turns, asked = batch.person.turns, batch.person.asked
    vectors, signs = embedded(words, network, batch.pieces)
    near = _SHARPNESS * vectors @ vectors[: len(turns)].T
    own = [number for number, turn in enumerate(turns) if turn.speaker != "assistant"]
    losses = []
    for row, question in enumerate(asked, len(turns)):
        # What a turn replaced is on the same topic, and leads to it.
        wanted = batch.person.with_replaced(question.gold)
        others = [number for number in own if number not in wanted]
        losses += [_against(near[row], n, others) / (1 if n in question.gold else 3) for n in wanted]
    for row, turn in enumerate(turns):
        kin = batch.person.with_replaced([row])
        losses += [_against(near[row], old, [n for n in own if n < row and n not in kin]) for old in turn.replaces]
    needed = {n for question in asked for n in question.gold} | batch.person.replaced
    marks = [[bool(turns[n].marks), bool(turns[n].replaces), bool(turns[n].marks) or n in needed] for n in own]
    losses.append(0.5 * F.softplus(signs[-_IMPERSONAL:, :2]).sum())
    return sum(losses) + 0.5 * F.binary_cross_entropy_with_logits(
        signs[own], torch.tensor(marks).float(), reduction="sum"
    )


def _against(scores: Tensor, wanted: int, others: list[int]) -> Tensor:
    return -scores[[wanted, *others]].log_softmax(0)[0]


def _rate(name: str) -> float:
    return 1e-3 if name.endswith(("lowered", "raised")) else 2e-3 if name.startswith("signs") else 0.0


def pretrained() -> tuple[Topics, Tensor, Callable[[str], list[int]]]:
    base, words = planner_network.pretrained()
    repository, revision = encoding.TOPIC_MODEL
    tokenizer = Tokenizer.from_file(hf_hub_download(repository, "tokenizer.json", revision=revision))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return Topics(base), words, lambda text: tokenizer.encode(text, add_special_tokens=False).ids


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=4)
    args = parser.parse_args()
    torch.manual_seed(0)
    network, words, pieces_of = pretrained()
    adapt(network.layers)
    chosen = [person for person in people() if not person.is_held_out]
    fit(network, list(batches(chosen, args.epochs, pieces_of)), partial(batch_loss, words), _rate)
    theirs = {
        f"layers.{layer}.{own}": f"encoder.layer.{layer}.{name}.weight"
        for layer in range(len(network.layers))
        for own, name in planner_network.RENAMED.items()
        if own not in ("mixed", "done")
    }
    export_adapted(network, theirs, {"embedded": words[:9]}, ["vector", "signs"], FOLDER / "topics.onnx")


if __name__ == "__main__":
    main()

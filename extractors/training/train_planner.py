"""Trains the planner's scorer, and writes it where the package loads it from."""

import argparse
import random
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path

import labels
import torch
from exporting import export
from fitting import fit
from huggingface_hub import hf_hub_download
from planner_examples import IGNORED, Example, Route, Varier
from planner_network import WIDTH, Scorer, pretrained
from questions import Domain, is_held_out, load
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from graphmem._planning import encoding
from graphmem._planning.choices import MOST_STEPS
from graphmem._planning.encoding import WHENS, Encoded, encode, misfits

_BATCH = 20
_RATE, _HEAD_RATE = 1.2e-4, 1e-3
_SLOTS = MOST_STEPS + 1

Batch = list[tuple[Example, Encoded]]


def batches(chosen: Sequence[Domain], epochs: int, pieces_of: Callable[[str], list[int]]) -> Iterator[Batch]:
    chance = random.Random(0)
    names = sorted({name for file in labels.HERE.glob("written/*.txt") for name in labels.load(file).types})
    varier = Varier(chosen, names, chance)
    for _ in range(epochs):
        examples = [varier.example(question, domain) for domain in chosen for question in domain.questions]
        encoded = [(each, encode(each.tokens, each.choices, each.types, pieces_of)) for each in examples]
        encoded.sort(key=lambda pair: len(pair[1].rows) + 16 * chance.random())
        epoch = [encoded[start : start + _BATCH] for start in range(0, len(encoded), _BATCH)]
        chance.shuffle(epoch)
        yield from epoch


def batch_loss(words: Tensor, scorer: Scorer, batch: Batch) -> Tensor:
    rows = torch.zeros(len(batch), -(-max(len(e.rows) for _, e in batch) // 8) * 8, 5, dtype=torch.long)
    rows[..., 4] = -1
    for row, (_, encoded) in zip(rows, batch, strict=True):
        row[: len(encoded.rows)] = torch.from_numpy(encoded.rows)
    names = pad_sequence([torch.tensor(encoded.names) for _, encoded in batch], batch_first=True)
    states = scorer.states(words[rows[..., 0]], words[rows[..., 1]] * (rows[..., 1:2] > 0), rows)
    scores = zip(*(each.float().unbind() for each in scorer.heads(states, rows, names)), strict=True)
    return torch.stack([_loss(*pair, *each) for pair, each in zip(batch, scores, strict=True)]).sum()


def _loss(example: Example, encoded: Encoded, *scores: Tensor) -> Tensor:
    asks, marks, roles, lengths, whens, points, follows, used = scores
    loss = _surprise(asks[None], [example.asks]) + 0.5 * _surprise(marks[encoded.words], example.marks)
    loss = loss + _surprise(roles[1 : len(example.roles) + 1], example.roles)
    kinds = slice(len(example.choices), len(example.choices) + len(example.types))
    if example.listed in example.types:
        loss = loss + _surprise(points[MOST_STEPS, kinds, 4][None], [example.types.index(example.listed or "")])
    count = len(example.choices)
    if example.routes:
        wanted = torch.tensor([number // 2 for route in example.routes for number, _ in route.steps])
        loss = loss + 0.5 * F.binary_cross_entropy_with_logits(
            used[:count], torch.zeros(count).index_fill(0, wanted, 1), reduction="sum"
        )
    for route in example.routes:
        slots = slice(route.name * _SLOTS, (route.name + 1) * _SLOTS)
        loss = loss + _path_loss(
            example, route, lengths[route.name], points[slots, :count], follows[: 2 * count, : 2 * count]
        )
        for slot, (number, step) in enumerate(route.steps):
            own = points[slots][slot] + (points[slots][MOST_STEPS] if slot == len(route.steps) - 1 else 0)
            repeats = own[number // 2, 2 + number % 2]
            kind = example.types.index(step.type) + 1 if step.type in example.types else IGNORED if step.type else 0
            loss = loss + F.softplus(-repeats if step.repeated else repeats)
            loss = loss + _surprise(F.pad(own[kinds, 4], (1, 0))[None], [kind])
            loss = loss + _surprise(whens[slots][slot][None], [WHENS.index(step.when or "now")])
    return loss


def _surprise(scores: Tensor, wanted: list[int]) -> Tensor:
    return F.cross_entropy(scores, torch.tensor(wanted, dtype=torch.long), reduction="sum")


def _path_loss(example: Example, route: Route, lengths: Tensor, points: Tensor, follows: Tensor) -> Tensor:
    """Against every path of up to three steps."""
    first, following = map(torch.from_numpy, misfits(example.choices, route.start_type))
    steps, following = points[..., :2].flatten(1), following + follows
    reached, totals = first + steps[0], []
    for slot in range(MOST_STEPS):
        reached = (reached[:, None] + following).logsumexp(0) + steps[slot] if slot else reached
        totals.append((reached + steps[MOST_STEPS]).logsumexp(0) + lengths[slot])
    path = [number for number, _ in route.steps]
    own = steps[range(len(path)), path].sum() + steps[MOST_STEPS, path[-1]] + lengths[len(path) - 1]
    return torch.stack(totals).logsumexp(0) - own - first[path[0]] - following[path[:-1], path[1:]].sum()


def _rate(name: str) -> float:
    return _RATE if name.startswith(("layers", "normed", "position")) else _HEAD_RATE


def export_planner(scorer: Scorer, path: Path) -> None:
    rows = torch.tensor([[1, 0, 0, 0, 0], [1, 1, 1, 1, 0], [1, 0, 5, 2, 1], [1, 0, 7, 2, 2], [1, 0, 7, 2, 3]])
    inputs = {"embedded": torch.randn(5, WIDTH), "typed": torch.randn(5, WIDTH), "rows": rows, "names": torch.arange(2)}
    export(scorer.eval(), inputs, ["asks", "marks", "roles", "lengths", "whens", "points", "follows", "used"], path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=labels.HERE.parents[1] / "graphmem" / "_models" / "planner.onnx")
    parser.add_argument("--epochs", type=int, default=10)
    parser.add_argument("--hold-out", action="store_true", help="leave out the domains that measure it")
    parser.add_argument("--checkpoint", type=Path, help="where to keep the weights before they are quantised")
    parser.add_argument("--start-from", type=Path, help="a checkpoint to go on from")
    args = parser.parse_args()
    torch.manual_seed(0)
    files = [f for f in sorted(labels.HERE.glob("questions/*.txt")) if not (args.hold_out and is_held_out(f))]
    tokenizer = Tokenizer.from_file(
        hf_hub_download(encoding.BASE_MODEL, "tokenizer.json", revision=encoding.BASE_REVISION)
    )
    tokenizer.no_padding()
    pieces_of = cache(lambda text: tokenizer.encode(text, add_special_tokens=False).ids)
    scorer, words = pretrained()
    if args.start_from:
        scorer.load_state_dict(torch.load(args.start_from))
    plan = list(batches(list(map(load, files)), args.epochs, pieces_of))
    fit(scorer, plan, partial(batch_loss, words.bfloat16()), _rate)
    if args.checkpoint:
        torch.save(scorer.state_dict(), args.checkpoint)
    export_planner(scorer, args.out)


if __name__ == "__main__":
    main()

"""Trains the local reader, and writes it where the package loads it from."""

import argparse
import random
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import accumulate
from pathlib import Path

import torch
from corpus import HELD_OUT, organisations
from exporting import export_reader
from fitting import fit
from huggingface_hub import hf_hub_download
from labels import HERE, PAGES
from network import FROZEN_LAYERS, Network, pretrained
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional as F

from examples import Example, Renamer, examples_of
from graphmem_extractors._prose import outputs
from graphmem_extractors._prose.windows import Encoded, encode

_BATCH_PIECES = 1_100
_RATE, _HEAD_RATE, _LAYER_DECAY = 2e-4, 1e-3, 0.9
_RENAMED_SHARE = 0.35
_FALSE_NAMES, _FALSE_WEIGHT = 4, 0.5
_FACTLESS_SHARE = 0.5  # of the windows that state nothing, in each epoch
_RELATIONS, _NARROWER = len(outputs.RELATIONS), len(outputs.NARROWER)

Batch = list[tuple[Example, Encoded]]


def batches(examples: Sequence[Example], epochs: int, pieces_of: Callable[[str], list[int]]) -> Iterator[Batch]:
    chance, renamer = random.Random(0), Renamer(examples)
    for _ in range(epochs):
        chosen = [each for each in examples if each.bags or chance.random() < _FACTLESS_SHARE]
        chosen = [renamer.renamed(each, chance) if chance.random() < _RENAMED_SHARE else each for each in chosen]
        encoded = [(each, encode(each.window, pieces_of)) for each in chosen]
        encoded.sort(key=lambda pair: len(pair[1].pieces) + 6 * chance.random())
        epoch: list[Batch] = [[]]
        for pair in encoded:
            if (len(epoch[-1]) + 1) * len(pair[1].pieces) > _BATCH_PIECES:
                epoch.append([])
            epoch[-1].append(pair)
        chance.shuffle(epoch)
        yield from epoch


def batch_loss(words: Tensor, network: Network, batch: Batch) -> Tensor:
    length = -(-max(len(encoded.pieces) for _, encoded in batch) // 8) * 8
    pieces = torch.tensor([e.pieces + [0] * (length - len(e.pieces)) for _, e in batch])
    features = torch.tensor([e.features + [0] * (length - len(e.pieces)) for _, e in batch])
    padding = ((pieces == 0) * -1e4).to(words.dtype)[None, :, None, :]
    states = network.encoder.states(words[pieces], features, padding)
    losses = (_loss(network, each, *pair) for each, pair in zip(states.unbind(), batch, strict=True))
    return torch.stack(list(losses)).sum()


def _loss(network: Network, states: Tensor, example: Example, encoded: Encoded) -> Tensor:
    states, first, last = states[: len(encoded.pieces)], torch.tensor(encoded.first), torch.tensor(encoded.last)
    starts = [0, *accumulate(len(sentence.words) for sentence in example.window.sentences)]
    spans = [(starts[m.sentence] + m.first, starts[m.sentence] + m.last, m.sentence) for m in example.mentions]
    wanted = torch.zeros(len(first), outputs.WIDEST_NAME, dtype=torch.long)
    wanted[torch.arange(len(first))[:, None] + torch.arange(outputs.WIDEST_NAME) >= len(first)] = -100
    for (begin, end, _), mention in zip(spans, example.mentions, strict=True):
        wanted[begin, end - begin] = outputs.TYPES.index(mention.type) + 1
    names = network.encoder.names(states, first, last).float()
    loss = 0.5 * F.cross_entropy(names.flatten(0, 1), wanted.flatten(), reduction="sum")
    if not spans:
        return loss
    # The likeliest spans that are no names take part too, and in nothing.
    false = (names[..., 0] - names.logsumexp(-1)).detach().masked_fill(wanted != 0, 0).flatten()
    places, taken = example.window.places(), {at for begin, end, _ in spans for at in range(begin, end + 1)}
    for index in false.topk(min(_FALSE_NAMES, len(false)), largest=False).indices.tolist():
        begin, width = divmod(index, outputs.WIDEST_NAME)
        if false[index] < -0.03 and taken.isdisjoint(range(begin, begin + width + 1)):
            spans.append((begin, begin + width, places[begin][0]))
    negative = torch.full((len(spans), len(spans), _RELATIONS), _FALSE_WEIGHT)
    negative[: len(example.mentions), : len(example.mentions)] = torch.from_numpy(example.negative)
    begins, ends, sentences = torch.tensor(spans).T
    scores = network.pairs(states, first[begins], last[ends], sentences).float()
    loss = loss + (F.softplus(scores[..., :_RELATIONS]) * negative).sum()
    for bag in example.bags:
        rows = scores[tuple(torch.tensor(bag.pairs).T)]
        best = rows[rows[:, bag.relation].argmax()]
        narrower = torch.zeros(_NARROWER).index_fill(0, torch.tensor(bag.narrower, dtype=torch.long), 1)
        loss = loss + 1.2 * F.softplus(-rows[:, bag.relation].logsumexp(0))
        loss = loss + 0.4 * F.binary_cross_entropy_with_logits(best[_RELATIONS:][:_NARROWER], narrower, reduction="sum")
        loss = loss - best[_RELATIONS + _NARROWER :].log_softmax(0)[bag.status]
    return loss


def _rate(name: str) -> float:
    if layer := re.search(r"layers\.(\d+)", name):
        return 0.0 if int(layer[1]) < FROZEN_LAYERS else _RATE * _LAYER_DECAY ** (11 - int(layer[1]))
    return 0.0 if "normed" in name else _HEAD_RATE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=Path, default=PAGES, help="the folder that holds orgs/ and unlabelled/")
    parser.add_argument("--out", type=Path, default=HERE.parent / "graphmem_extractors" / "_prose" / "model")
    parser.add_argument("--epochs", type=int, default=12)
    parser.add_argument("--hold-out", action="store_true", help="leave out the organisations that measure it")
    parser.add_argument("--share", type=float, default=1.0, help="of the organisations, for a learning curve")
    parser.add_argument("--checkpoint", type=Path, help="where to keep the weights before they are quantised")
    parser.add_argument("--start-from", type=Path, help="a checkpoint to go on from")
    args = parser.parse_args()
    torch.manual_seed(0)
    examples: list[Example] = []
    for found in organisations(args.pages).values():
        found = [each for each in found if not (args.hold_out and each.name in HELD_OUT)]
        for organisation in random.Random(0).sample(found, round(args.share * len(found))):
            examples += examples_of(organisation)
    print(f"{len(examples)} windows, {sum(len(each.bags) for each in examples)} facts and aliases", flush=True)
    tokenizer = Tokenizer.from_file(
        hf_hub_download(outputs.BASE_MODEL, "tokenizer.json", revision=outputs.BASE_REVISION)
    )
    tokenizer.no_padding()
    network, words = pretrained()
    if args.start_from:
        network.load_state_dict(torch.load(args.start_from))
    pieces_of = cache(lambda word: tokenizer.encode(word, add_special_tokens=False).ids)
    fit(network, list(batches(examples, args.epochs, pieces_of)), partial(batch_loss, words.bfloat16()), _rate)
    if args.checkpoint:
        torch.save(network.state_dict(), args.checkpoint)
    export_reader(network.eval(), args.out)


if __name__ == "__main__":
    main()

"""The reader's network: DeBERTa's layers, a head that scores spans as names, and one that scores pairs of names.

The layers are written out because the stock ones train less than half as fast on a CPU.
"""

import math

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional as F

from graphmem_extractors._prose import outputs
from graphmem_extractors._prose.windows import FEATURES, MOST_PIECES

WIDTH, _HEADS, _LAYERS, _BUCKETS, _REACH = 384, 6, 12, 256, 512
FROZEN_LAYERS = 3
_SPAN, _PAIR, _DROPOUT = 192, 256, 0.1
_DISTANCES = torch.tensor([-96, -48, -24, -12, -7, -4, -2, -1, 0, 1, 2, 4, 7, 12, 24, 48, 96])
PAIR_OUTPUTS = len(outputs.RELATIONS) + len(outputs.NARROWER) + len(outputs.STATUSES)
RENAMED = {
    "query": "attention.self.query_proj", "key": "attention.self.key_proj", "value": "attention.self.value_proj",
    "mix": "attention.output.dense", "mixed": "attention.output.LayerNorm", "up": "intermediate.dense",
    "down": "output.dense", "done": "output.LayerNorm",
}  # fmt: skip


def dropped(x: Tensor, training: bool) -> Tensor:
    """One mask for all positions of a text, which costs far fewer random numbers."""
    return x * F.dropout(x.new_ones(x.shape[0], 1, x.shape[-1]), _DROPOUT) if training else x


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.query, self.key, self.value, self.mix = (nn.Linear(WIDTH, WIDTH) for _ in range(4))
        self.up, self.down = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.mixed, self.done = nn.LayerNorm(WIDTH, 1e-7), nn.LayerNorm(WIDTH, 1e-7)

    def forward(self, x: Tensor, offsets: Tensor, padding: Tensor | None) -> Tensor:
        batch, length = x.shape[:2]
        scale = (3 * WIDTH // _HEADS) ** -0.5
        q, k, v = _by_head(self.query(x) * scale), _by_head(self.key(x)), _by_head(self.value(x))
        # Projecting all offsets and then taking the near ones lets ONNX Runtime do it once, as it loads the model.
        near = slice(offsets.shape[0] // 2 - length, offsets.shape[0] // 2 + length + 1)
        # With a batch axis they are exported as MatMul, and share their stored weights with those above.
        keys, queries = _by_head(self.key(offsets.flip(0)[None])[0]), _by_head(self.query(offsets[None])[0] * scale)
        to_position = _skewed(q.flatten(1, 2) @ keys.transpose(-1, -2)[..., near], length)
        from_position = _skewed(k.flatten(1, 2) @ queries.transpose(-1, -2)[..., near], length)
        scores = q @ k.transpose(-1, -2) + to_position + from_position.transpose(-1, -2)
        weights = (scores if padding is None else scores + padding).softmax(-1)
        attended = (weights @ v).permute(1, 2, 0, 3).reshape(batch, length, WIDTH)
        x = self.mixed(x + dropped(self.mix(attended), self.training))
        return self.done(x + dropped(self.down(F.gelu(self.up(x))), self.training))


def _by_head(x: Tensor) -> Tensor:
    split = x.reshape(*x.shape[:-1], _HEADS, WIDTH // _HEADS)
    return (split.permute(2, 0, 1, 3) if x.dim() == 3 else split.transpose(0, 1)).contiguous()


def _skewed(scores: Tensor, length: int) -> Tensor:
    """From scores by offset, in 2 * length + 1 columns, to scores by position. A reshape does what a gather would."""
    flat = scores.reshape(_HEADS, -1, length * (2 * length + 1))[:, :, length:]
    return flat.reshape(_HEADS, -1, length, 2 * length)[..., :length]


def _bucket(offset: int) -> int:
    middle, size = _BUCKETS // 2, abs(offset)
    if size > middle:
        size = math.ceil(math.log(size / middle) / math.log((_REACH - 1) / middle) * (middle - 1)) + middle
    return min(max(int(math.copysign(size, offset)) + _BUCKETS, 0), 2 * _BUCKETS - 1)


class Encoder(nn.Module):
    """From embedded word pieces to their states, and to a score for each span of words as a name of each type."""

    positions: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.normed = nn.LayerNorm(WIDTH, 1e-7)
        self.feature = nn.Embedding(FEATURES, WIDTH)
        self.layers = nn.ModuleList(Layer() for _ in range(_LAYERS))
        self.opening, self.closing, self.inside = (nn.Linear(WIDTH, _SPAN) for _ in range(3))
        self.width = nn.Parameter(torch.zeros(outputs.WIDEST_NAME, _SPAN))
        self.kind = nn.Linear(_SPAN, len(outputs.TYPES) + 1)
        self.register_buffer("positions", torch.zeros(2 * MOST_PIECES + 1, WIDTH))
        nn.init.zeros_(self.feature.weight)
        self.kind.bias.data[0] = 6.0

    def states(self, embedded: Tensor, features: Tensor, padding: Tensor | None = None) -> Tensor:
        reach = embedded.shape[1]
        middle = self.positions.shape[0] // 2
        offsets = self.positions[middle - reach : middle + reach + 1] if self.training else self.positions
        x = self.normed(embedded)
        for number, layer in enumerate(self.layers):
            x = layer(x + self.feature(features) if number == FROZEN_LAYERS else x, offsets, padding)
        return x

    def names(self, states: Tensor, first: Tensor, last: Tensor) -> Tensor:
        """By first word, width and type."""
        closing = F.pad(self.closing(states[last]), (0, 0, 0, outputs.WIDEST_NAME))
        inside = F.pad(self.inside(states[first] + states[last]), (0, 0, 0, outputs.WIDEST_NAME))
        opening, spans, count = self.opening(states[first]), [], first.shape[0]
        least = inside[:count]
        for width in range(outputs.WIDEST_NAME):
            least = torch.minimum(least, inside[width : width + count])
            spans.append(opening + closing[width : width + count] + least + self.width[width])
        return self.kind(F.gelu(torch.stack(spans, 1)))

    def forward(self, embedded: Tensor, features: Tensor, first: Tensor, last: Tensor) -> tuple[Tensor, Tensor]:
        states = self.states(embedded[None], features[None])[0]
        return states, self.names(states, first, last).softmax(-1)


class Pairs(nn.Module):
    """Scores each ordered pair of spans from both ends, their distance, and the words that the pair attends to."""

    def __init__(self) -> None:
        super().__init__()
        self.subject, self.object = nn.Linear(2 * WIDTH, 2 * _PAIR), nn.Linear(2 * WIDTH, 2 * _PAIR)
        self.key, self.value = nn.Linear(WIDTH, _PAIR), nn.Linear(WIDTH, _PAIR)
        self.distance = nn.Embedding(len(_DISTANCES) + 1, _PAIR)
        self.sentences = nn.Embedding(7, _PAIR)
        self.between = nn.Parameter(torch.tensor(2.0))
        self.hidden, self.out = nn.Linear(3 * _PAIR, _PAIR), nn.Linear(_PAIR, PAIR_OUTPUTS)
        for embedding in (self.distance, self.sentences):
            nn.init.normal_(embedding.weight, std=0.1)
        self.out.bias.data[: len(outputs.RELATIONS)] = -5.0

    def forward(self, states: Tensor, first: Tensor, last: Tensor, sentence: Tensor) -> Tensor:
        ends = torch.cat([states[first], states[last]], -1)
        a, b = self.subject(ends), self.object(ends)
        gaps = ((first[None, :] - first[:, None])[..., None] > _DISTANCES).sum(-1)
        apart = (sentence[None, :] - sentence[:, None]).clamp(-3, 3) + 3
        pair = F.gelu(a[:, None, :_PAIR] + b[None, :, :_PAIR] + self.distance(gaps) + self.sentences(apart))
        place = torch.arange(states.shape[0])
        is_between = (place > last[:, None, None]) ^ (place >= first[None, :, None])
        attention = (pair @ self.key(states).transpose(-1, -2) / _PAIR**0.5 + self.between * is_between).softmax(-1)
        joined = torch.cat([pair, a[:, None, _PAIR:] * b[None, :, _PAIR:], attention @ self.value(states)], -1)
        return self.out(F.gelu(self.hidden(joined)))


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder, self.pairs = Encoder(), Pairs()


def pretrained() -> tuple[Network, Tensor]:
    """A network with the base model's layers, and the base's word embeddings, which are never trained."""
    weights = load_file(hf_hub_download(outputs.BASE_MODEL, "model.safetensors", revision=outputs.BASE_REVISION))
    base = {name.removeprefix("deberta."): tensor for name, tensor in weights.items()}
    own = {f"normed.{part}": base[f"embeddings.LayerNorm.{part}"] for part in ("weight", "bias")}
    for layer in range(_LAYERS):
        for name, theirs in RENAMED.items():
            own |= {
                f"layers.{layer}.{name}.{p}": base[f"encoder.layer.{layer}.{theirs}.{p}"] for p in ("weight", "bias")
            }
    norm = base["encoder.LayerNorm.weight"], base["encoder.LayerNorm.bias"]
    table = F.layer_norm(base["encoder.rel_embeddings.weight"], (WIDTH,), *norm, 1e-7)
    own["positions"] = table[[_bucket(offset) for offset in range(-MOST_PIECES, MOST_PIECES + 1)]]
    network = Network()
    network.encoder.load_state_dict(own, strict=False)
    return network, base["embeddings.word_embeddings.weight"]

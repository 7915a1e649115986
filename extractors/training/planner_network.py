"""The planner's scorer: MiniLM reads a question beside the schema, and each name points at the steps that follow it."""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional as F

from graphmem._planning import encoding
from graphmem._planning.choices import MOST_STEPS
from graphmem._planning.encoding import Part

WIDTH, _HEADS, _LAYERS, _HIDDEN, _POSITIONS = 384, 12, 6, 192, 256
_LINK = 32
_SLOTS = MOST_STEPS + 1  # the last is for whichever step comes last
RENAMED = {
    "query": "attention.self.query", "key": "attention.self.key", "value": "attention.self.value",
    "mix": "attention.output.dense", "mixed": "attention.output.LayerNorm", "up": "intermediate.dense",
    "down": "output.dense", "done": "output.LayerNorm",
}  # fmt: skip


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.query, self.key, self.value, self.mix = (nn.Linear(WIDTH, WIDTH) for _ in range(4))
        self.up, self.down = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.mixed, self.done = nn.LayerNorm(WIDTH, 1e-12), nn.LayerNorm(WIDTH, 1e-12)

    def forward(self, x: Tensor, bias: Tensor) -> Tensor:
        q, k, v = (
            each(x).reshape(x.shape[0], -1, _HEADS, WIDTH // _HEADS).transpose(1, 2)
            for each in (self.query, self.key, self.value)
        )
        weights = (q * (WIDTH // _HEADS) ** -0.5 @ k.transpose(-1, -2) + bias).softmax(-1)
        x = self.mixed(x + self._dropped(self.mix((weights @ v).transpose(1, 2).flatten(2))))
        return self.done(x + self._dropped(self.down(F.gelu(self.up(x)))))

    def _dropped(self, x: Tensor) -> Tensor:
        return x * F.dropout(torch.ones_like(x[:, :1]), 0.1) if self.training else x


class Scorer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.position, self.part = nn.Embedding(_POSITIONS, WIDTH), nn.Embedding(len(Part), WIDTH)
        self.alike, self.typed = nn.Linear(2, WIDTH, bias=False), nn.Parameter(torch.tensor(0.3))
        self.normed = nn.LayerNorm(WIDTH, 1e-12)
        self.layers = nn.ModuleList(Layer() for _ in range(_LAYERS))
        self.attracts = nn.Parameter(torch.ones(_HEADS, 1, 1))
        self.asks, self.marks = nn.Linear(2 * WIDTH, len(encoding.ASKS)), nn.Linear(WIDTH, len(encoding.WORD_MARKS))
        self.name = nn.Linear(2 * WIDTH, WIDTH)
        self.roles, self.lengths = nn.Linear(WIDTH, len(encoding.ROLES)), nn.Linear(WIDTH, MOST_STEPS)
        self.seeks, self.slot = nn.Linear(WIDTH, _SLOTS * WIDTH), nn.Linear(WIDTH, _SLOTS * _HIDDEN)
        self.found, self.item = nn.Linear(WIDTH, _HIDDEN), nn.Linear(WIDTH, _HIDDEN)
        self.whens = nn.Linear(_HIDDEN, len(encoding.WHENS))
        self.pair, self.points = nn.Linear(_HIDDEN, _HIDDEN), nn.Linear(_HIDDEN, 5)
        self.used, self.leaves, self.enters = (
            nn.Linear(WIDTH, 1),
            nn.Linear(WIDTH, 2 * _LINK),
            nn.Linear(WIDTH, 2 * _LINK),
        )
        self.echo = nn.Parameter(torch.tensor(2.0))
        for weight in (self.part.weight, self.alike.weight):
            nn.init.zeros_(weight)

    def states(self, embedded: Tensor, typed: Tensor, rows: Tensor) -> Tensor:
        """Padding is in group -1."""
        part, position, group = rows[..., 2], rows[..., 3], rows[..., 4]
        asking = group == 0
        unit = F.normalize(embedded, dim=-1)
        across = (asking[:, :, None] & (group > 0)[:, None, :]) | ((group > 0)[:, :, None] & asking[:, None, :])
        likeness = (unit @ unit.transpose(1, 2)).clamp(min=0) * across
        best = likeness.max(-1, keepdim=True).values
        x = embedded + self.position(position) + self.part(part) + self.typed * typed
        x = self.normed(x + self.alike(torch.cat([best, best * best * best], -1)))
        sees = asking[:, None, :] | (group[:, :, None] == group[:, None, :]) | across
        bias = (~sees).to(x.dtype)[:, None] * -1e4 + self.attracts * likeness[:, None]
        # The schema is long, and would drown the question's own words.
        bias = bias - 2.0 * (asking[:, :, None] & across).to(x.dtype)[:, None]
        for layer in self.layers:
            x = layer(x, bias)
        return x

    def heads(self, states: Tensor, rows: Tensor, names: Tensor) -> tuple[Tensor, ...]:
        """For the question, each piece, each name, and each slot of each name, alone and against each group.

        Last come how well each step follows each other, and whether each group is used at all.
        """
        part, group = rows[..., 2], rows[..., 4]
        stands_for = ((part == int(Part.PREDICATE)) | (part == int(Part.TYPE)))[:, None, :]
        pool = ((group[:, None, :] == torch.arange(1, group.max() + 1)[:, None]) & stands_for).to(states.dtype)
        items = pool @ states / pool.sum(-1, keepdim=True).clamp(min=1)
        asking = (group == 0).to(states.dtype)[:, None, :]
        whole = asking @ states / asking.sum(-1, keepdim=True)
        own = states.gather(1, names[..., None].expand(-1, -1, WIDTH))
        named = F.gelu(self.name(torch.cat([own, states[:, :1].expand_as(own)], -1)))
        seeking = self.seeks(named).reshape(states.shape[0], -1, WIDTH)
        found = (seeking @ states.transpose(1, 2) / WIDTH**0.5 + (asking - 1) * 1e4).softmax(-1) @ states
        slots = self.slot(named).reshape(states.shape[0], -1, _HIDDEN) + self.found(found)
        item = self.item(items)[:, None]
        points = self.points(F.gelu(self.pair(slots[:, :, None] * item) + slots[:, :, None] + item))
        echo = F.normalize(found, dim=-1) @ F.normalize(items, dim=-1).transpose(1, 2)
        asks = self.asks(torch.cat([states[:, 0], whole[:, 0]], -1))
        by_name = self.roles(named), self.lengths(named)
        used = self.used(items)
        points = points + self.echo * echo[..., None] + 0.5 * used[:, None] * (torch.arange(5) < 2)
        leaves, enters = (each(items).reshape(states.shape[0], -1, _LINK) for each in (self.leaves, self.enters))
        follows = leaves @ enters.transpose(1, 2) / _LINK**0.5
        return asks, self.marks(states), *by_name, self.whens(F.gelu(slots)), points, follows, used[..., 0]

    def forward(self, embedded: Tensor, typed: Tensor, rows: Tensor, names: Tensor) -> tuple[Tensor, ...]:
        states = self.states(embedded[None], typed[None], rows[None])
        return tuple(each[0] for each in self.heads(states, rows[None], names[None]))


def pretrained() -> tuple[Scorer, Tensor]:
    """A scorer with the base model's layers, and the base's word embeddings, which are never trained."""
    base = load_file(hf_hub_download(encoding.BASE_MODEL, "model.safetensors", revision=encoding.BASE_REVISION))
    own = {f"normed.{part}": base[f"embeddings.LayerNorm.{part}"] for part in ("weight", "bias")}
    segment = base["embeddings.token_type_embeddings.weight"][0]
    own["position.weight"] = base["embeddings.position_embeddings.weight"][:_POSITIONS] + segment
    for layer in range(_LAYERS):
        for name, theirs in RENAMED.items():
            own |= {
                f"layers.{layer}.{name}.{p}": base[f"encoder.layer.{layer}.{theirs}.{p}"] for p in ("weight", "bias")
            }
    scorer = Scorer()
    scorer.load_state_dict(own, strict=False)
    return scorer, base["embeddings.word_embeddings.weight"]

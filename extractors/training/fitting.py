"""The training loop that all the networks share."""

import copy
import time
from collections.abc import Callable, Sequence
from typing import TypeVar

import torch
from torch import Tensor, nn

N = TypeVar("N", bound=nn.Module)
B = TypeVar("B")

_WARM_UP = 150  # steps


def fit(
    network: N,
    batches: Sequence[B],
    loss_of: Callable[[N, B], Tensor],
    rate_of: Callable[[str], float],
    dtype: torch.dtype = torch.bfloat16,
) -> None:
    """Computes in `dtype`, and keeps the weights in float32. bfloat16 is four times as fast on a CPU that has it."""
    torch.set_flush_denormal(True)
    fast = copy.deepcopy(network).to(dtype).train()
    twins = [(n, own, fast.get_parameter(n).requires_grad_(rate_of(n) > 0)) for n, own in network.named_parameters()]
    twins = [twin for twin in twins if twin[2].requires_grad]
    groups = [{"params": [own], "lr": rate_of(name)} for name, own, _ in twins]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda n: min((n + 1) / _WARM_UP, 1 - n / len(batches)))
    began, recent = time.monotonic(), 0.0
    for step, batch in enumerate(batches, 1):
        loss = loss_of(fast, batch)
        torch.autograd.backward(loss)
        for _, own, twin in twins:
            own.grad, twin.grad = None if twin.grad is None else twin.grad.float(), None
        torch.nn.utils.clip_grad_norm_([own for _, own, _ in twins], 1.0, foreach=True)
        optimiser.step()
        schedule.step()
        for _, own, twin in twins:
            twin.data.copy_(own.data)
        recent += loss.item()
        if step % 100 == 0:
            print(
                f"step {step} of {len(batches)}: loss {recent / 100:.1f}, {time.monotonic() - began:.0f} s", flush=True
            )
            recent = 0.0

"""Trains a low-rank difference from a base model's weights, and exports only that."""

from collections.abc import Mapping
from pathlib import Path

import onnx
import torch
from exporting import export
from safetensors.numpy import save_file
from torch import Tensor, nn

_RANK = 16


class Adapted(nn.Module):
    def __init__(self, base: nn.Linear) -> None:
        super().__init__()
        self.base = base
        self.lowered = nn.Parameter(torch.randn(_RANK, base.in_features) * base.in_features**-0.5)
        self.raised = nn.Parameter(torch.zeros(base.out_features, _RANK))

    def forward(self, x: Tensor) -> Tensor:
        return self.base(x) + x @ self.lowered.T @ self.raised.T


def adapt(layers: nn.ModuleList) -> None:
    for layer in layers:
        for name, child in layer.named_children():
            if isinstance(child, nn.Linear):
                setattr(layer, name, Adapted(child))


def export_adapted(
    network: nn.Module, theirs: Mapping[str, str], inputs: dict[str, Tensor], outputs: list[str], path: Path
) -> None:
    """`theirs` gives the base's name for each linear layer. `WordEmbeddings.adapted` puts the weights together."""
    parts = {}
    for own, name in theirs.items():
        if isinstance(layer := network.get_submodule(own), Adapted):
            up, down = layer.raised.detach().half(), layer.lowered.detach().half()
            parts |= {f"{name}.up": up.numpy(), f"{name}.down": down.numpy()}
            layer.base.weight.data += up.float() @ down.float()
            network.set_submodule(own, layer.base)
    export(network.eval(), inputs, outputs, path)
    model = onnx.load(path)
    stored = {each.name: each for each in model.graph.initializer}
    renamed = {f"{own}.weight.T_quantized": name for own, name in theirs.items()}
    for own, name in renamed.items():
        parts[f"{name}.scale"] = onnx.numpy_helper.to_array(stored[own.replace("_quantized", "_scale")])
        onnx.external_data_helper.set_external_data(stored[own], location="base")
        stored[own].ClearField("raw_data")
        stored[own].name = name
    for node in model.graph.node:
        node.input[:] = [renamed.get(name, name) for name in node.input]
    path.write_bytes(model.SerializeToString())
    save_file(parts, path.with_suffix(".safetensors"))

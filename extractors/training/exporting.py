"""Writes trained networks as ONNX files with 8-bit weights."""

import tempfile
from pathlib import Path

import onnx
import torch
from network import WIDTH, Network
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn


def export(module: nn.Module, inputs: dict[str, Tensor], outputs: list[str], path: Path) -> None:
    """The first axis of every input may vary."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, torch.no_grad():
        exact = Path(folder) / path.name
        axes = {name: {0: f"{name}_size"} for name in inputs}
        torch.onnx.export(
            module, tuple(inputs.values()), exact, input_names=list(inputs), output_names=outputs, dynamic_axes=axes,
            opset_version=20, dynamo=False, do_constant_folding=False,
        )  # fmt: skip
        _fold_transposes(exact)
        # Seven bits, because eight overflow on processors without VNNI.
        quantize_dynamic(exact, path, ["MatMul"], per_channel=True, reduce_range=True, weight_type=QuantType.QInt8)


def _fold_transposes(path: Path) -> None:
    """Only a stored weight is quantised. Folding every constant would also store what is better computed on loading."""
    model = onnx.load(path)
    weights = {each.name: each for each in model.graph.initializer}
    turned: dict[str, str] = {}
    for node in [node for node in model.graph.node if node.op_type == "Transpose" and node.input[0] in weights]:
        name = f"{node.input[0]}.T"
        if name not in turned.values():  # a weight that is used twice is stored once
            array = onnx.numpy_helper.to_array(weights[node.input[0]]).T
            model.graph.initializer.append(onnx.numpy_helper.from_array(array, name))
        turned[node.output[0]] = name
        model.graph.node.remove(node)
    for node in model.graph.node:
        node.input[:] = [turned.get(name, name) for name in node.input]
    used = {name for node in model.graph.node for name in node.input}
    for name in weights.keys() - used:
        model.graph.initializer.remove(weights[name])
    onnx.save(model, path)


def export_reader(network: Network, folder: Path) -> None:
    states, places = torch.randn(9, WIDTH), torch.tensor([1, 2, 4])
    inputs = {"embedded": states, "features": torch.zeros(9, dtype=torch.long), "first": places, "last": places + 1}
    export(network.encoder, inputs, ["states", "names"], folder / "encoder.onnx")
    inputs = {"states": states, "first": places, "last": places + 1, "sentence": places - 1}
    export(network.pairs, inputs, ["scores"], folder / "pairs.onnx")

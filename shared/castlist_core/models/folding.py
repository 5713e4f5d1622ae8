"""Turning OpenCV's block-quantised ONNX files into plain float ones."""

from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper

from castlist_core.records.arrays import Floats


def fold_weights(source: Path) -> bytes:
    """Fold each `DequantizeLinear`, and the `Reshape` after it, into a float initializer."""
    model = onnx.load(source)
    graph = model.graph
    weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    kept = []
    for node in graph.node:
        if node.op_type == "DequantizeLinear":
            weights[node.output[0]] = _dequantised(node, *(weights[name] for name in node.input))
        elif node.op_type == "Reshape" and node.input[0] in weights:
            weights[node.output[0]] = weights[node.input[0]].reshape(weights[node.input[1]])
        else:
            kept.append(node)
    used = {name for node in kept for name in node.input}
    folded = onnx.helper.make_graph(
        kept,
        graph.name,
        [entry for entry in graph.input if entry.name in used and entry.name not in weights],
        graph.output,
        [numpy_helper.from_array(array, name) for name, array in weights.items() if name in used],
    )
    return onnx.helper.make_model(folded, opset_imports=model.opset_import).SerializeToString()


def _dequantised(node: onnx.NodeProto, blocks: Floats, scales: Floats, zeros: Floats) -> Floats:
    attributes = {attribute.name: attribute.i for attribute in node.attribute}
    axis, size = attributes["axis"], attributes["block_size"]
    block_of = np.arange(blocks.shape[axis]) // size
    return (blocks.astype(np.float32) - zeros.take(block_of, axis)) * scales.take(block_of, axis)

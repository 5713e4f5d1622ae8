"""Rewriting OpenCV's ONNX files: block-quantised weights as plain floats, and narrow heads as one."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import onnx
from onnx import NodeProto, TensorProto, helper, numpy_helper

from castlist_core.records.arrays import Floats

_Head = tuple[NodeProto, NodeProto]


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


def join_heads(serialised: bytes) -> bytes:
    """The same outputs, from one pair of convolutions for all the heads that read one tensor.

    A head of YuNet is a pointwise and then a depthwise convolution, of one to ten channels. That leaves most
    of a vector register empty, and a layer of one channel has no fast kernel at all.
    """
    model = onnx.load_from_string(serialised)
    graph = model.graph
    weights = {tensor.name: tensor for tensor in graph.initializer}
    readers = defaultdict(list)
    for node in graph.node:
        if node.op_type == "Conv":
            readers[node.input[0]].append(node)
    nodes = list(graph.node)
    for firsts in list(readers.values()):
        heads = [(first, second) for first in firsts for second in readers[first.output[0]]]
        if len(heads) > 1:
            at = nodes.index(heads[0][0])
            nodes = [node for node in nodes if not any(node in head for head in heads)]
            nodes[at:at] = _joined(heads, weights, graph)
    joined = helper.make_graph(nodes, graph.name, graph.input, graph.output, graph.initializer)
    return helper.make_model(joined, opset_imports=model.opset_import).SerializeToString()


def _joined(
    heads: Sequence[_Head], weights: Mapping[str, TensorProto], graph: onnx.GraphProto
) -> Iterator[NodeProto]:
    widths = [weights[first.input[1]].dims[0] for first, _ in heads]
    tensor = heads[0][0].input[0]
    for layers, group in zip(zip(*heads, strict=True), (1, sum(widths)), strict=True):
        name = f"{layers[0].name}/joined"
        for role, at in ("kernel", 1), ("bias", 2):
            stacked = np.concatenate([numpy_helper.to_array(weights[layer.input[at]]) for layer in layers])
            graph.initializer.append(numpy_helper.from_array(stacked, f"{name}/{role}"))
        node = helper.make_node("Conv", [tensor, f"{name}/kernel", f"{name}/bias"], [name], group=group)
        node.attribute.extend(option for option in layers[0].attribute if option.name != "group")
        yield node
        tensor = name
    graph.initializer.append(numpy_helper.from_array(np.array(widths, np.int64), f"{tensor}/widths"))
    yield helper.make_node(
        "Split", [tensor, f"{tensor}/widths"], [last.output[0] for _, last in heads], axis=1
    )

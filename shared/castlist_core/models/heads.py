"""Running a detector's narrow heads as one.

A head of YuNet is a pointwise and then a depthwise convolution, of one to ten channels. That leaves most of
a vector register empty, and a layer of one channel has no fast kernel at all.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import onnx
from onnx import NodeProto, TensorProto, helper, numpy_helper

_Head = tuple[NodeProto, NodeProto]


def join_heads(serialised: bytes) -> bytes:
    """The same outputs, from one pair of convolutions for all the heads that read one tensor."""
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

import numpy as np
import onnx
from onnx.reference import ReferenceEvaluator

from castlist_core.models.catalogue import YUNET
from castlist_core.models.folding import fold_weights, join_heads


def test_joined_heads_give_the_same_outputs_from_fewer_layers(models):
    plain = fold_weights(models / YUNET.name)
    before, after = map(onnx.load_from_string, (plain, join_heads(plain)))
    picture = {"input": np.random.default_rng(0).uniform(0, 255, (1, 3, 32, 32)).astype(np.float32)}

    expected, found = (ReferenceEvaluator(model).run(None, picture) for model in (before, after))

    for one, other in zip(expected, found, strict=True):
        np.testing.assert_allclose(other, one, atol=1e-4)
    layers = [sum(node.op_type == "Conv" for node in model.graph.node) for model in (before, after)]
    assert layers[0] - layers[1] == 18

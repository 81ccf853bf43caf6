"""Build an ONNX graph from a model's tensors. Used in the converter's child process."""

from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

RUNTIME = "com.microsoft"


class Graph:
    """Each method adds nodes, and returns the name of their output. The graph takes one text, unpadded."""

    def __init__(self, config: dict[str, Any], tensors: dict[str, Any]) -> None:
        self.config = config
        self.tensors = tensors
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def model(self, inputs: tuple[str, ...], output: str) -> onnx.ModelProto:
        given = [helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"]) for name in inputs]
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, "encoder", given, outputs, self._constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=8)

    def words(self, ids: str) -> str:
        table, scales = as_int8(self.take("embeddings.word_embeddings.weight"), 127)
        rows = self.node("Cast", self.node("Gather", self.constant(table), ids), to=TensorProto.FLOAT)
        return self.node("Mul", rows, self.node("Gather", self.constant(scales), ids))

    def after_attention(self, state: str, attended: str, name: str) -> str:
        """The rest of a layer."""
        attended = self.dense(attended, f"{name}.attention.output.dense")
        state = self.normalised(self.node("Add", state, attended), f"{name}.attention.output")
        wide = self.node("Gelu", self.dense(state, f"{name}.intermediate.dense"), domain=RUNTIME)
        return self.normalised(self.node("Add", state, self.dense(wide, f"{name}.output.dense")), f"{name}.output")

    def dense(self, state: str, name: str) -> str:
        # Seven bits, since AVX2 adds pairs of products in 16, which full bytes would overflow.
        weights, scales = as_int8(self.take(f"{name}.weight"), 63)
        constants = self.constant(weights.T), self.constant(scales[:, 0]), "", self.tensor(f"{name}.bias")
        return self.node("DynamicQuantizeMatMul", state, *constants, domain=RUNTIME)

    def normalised(self, state: str, name: str) -> str:
        scale, bias = (self.tensor(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return self.node("LayerNormalization", state, scale, bias, epsilon=self.config["layer_norm_eps"])

    def first_token(self, state: str) -> str:
        return self.node("Gather", state, self.constant(np.int64(0)), axis=1)

    def take(self, name: str) -> Any:
        return self.tensors[name].astype(np.float32)

    def tensor(self, name: str) -> str:
        return self.constant(self.take(name))

    def integers(self, *values: int) -> str:
        return self.constant(np.array(values, np.int64))

    def constant(self, value: Any) -> str:
        self._constants.append(numpy_helper.from_array(np.asarray(value), f"constant{len(self._constants)}"))
        return self._constants[-1].name

    def node(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = f"{kind}{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output


def as_int8(matrix: Any, largest: int) -> tuple[Any, Any]:
    """With a scale for each row."""
    scales = (
        np.maximum(np.maximum(matrix.max(axis=1, keepdims=True), -matrix.min(axis=1, keepdims=True)), 1e-8) / largest
    )
    matrix /= scales
    return np.rint(matrix, out=matrix).astype(np.int8), scales

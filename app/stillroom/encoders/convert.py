"""Turn a BERT model's safetensors into an int8 ONNX graph, without PyTorch. Runs in a child process."""

import json
import threading
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

_RUNTIME = "com.microsoft"
_INPUTS = ("input_ids", "token_type_ids")


class Converter:
    def __init__(self, cancelled: threading.Event) -> None:
        """It cannot pause: cancelling kills the process."""

    def to_onnx(self, folder: Path, target: Path) -> None:
        """The graph takes one text, unpadded. It gives a classifier's logits, or else a vector for each token."""
        tensors = {name.removeprefix("bert."): data for name, data in load_file(folder / "model.safetensors").items()}
        graph = _Graph(json.loads((folder / "config.json").read_bytes()), tensors)
        unfinished = target.with_suffix(".unfinished")
        unfinished.write_bytes(graph.model().SerializeToString())
        unfinished.replace(target)


class _Graph:
    """Each method adds nodes, and returns the name of their output."""

    def __init__(self, config: dict[str, Any], tensors: dict[str, Any]) -> None:
        self._config = config
        self._tensors = tensors
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def model(self) -> onnx.ModelProto:
        state = self._embeddings()
        for number in range(self._config["num_hidden_layers"]):
            state = self._layer(state, f"encoder.layer.{number}")
        if "classifier.weight" in self._tensors:
            first = self._node("Gather", state, self._constant(np.int64(0)), axis=1)
            state = self._dense(self._node("Tanh", self._dense(first, "pooler.dense")), "classifier")
        inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"]) for name in _INPUTS]
        outputs = [helper.make_tensor_value_info(state, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, "bert", inputs, outputs, self._constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=8)

    def _embeddings(self) -> str:
        ids, types = _INPUTS
        table, scales = _as_int8(self._tensors["embeddings.word_embeddings.weight"], 127)
        rows = self._node("Cast", self._node("Gather", self._constant(table), ids), to=TensorProto.FLOAT)
        words = self._node("Mul", rows, self._node("Gather", self._constant(scales), ids))
        length, start = self._node("Shape", ids, start=1), self._constant(np.zeros(1, np.int64))
        positions = self._node("Slice", self._tensor("embeddings.position_embeddings.weight"), start, length)
        kinds = self._node("Gather", self._tensor("embeddings.token_type_embeddings.weight"), types)
        return self._normalised_sum(self._node("Add", words, kinds), positions, "embeddings")

    def _layer(self, state: str, name: str) -> str:
        parts = (self._dense(state, f"{name}.attention.self.{part}") for part in ("query", "key", "value"))
        heads = self._config["num_attention_heads"]
        attended = self._node("MultiHeadAttention", *parts, domain=_RUNTIME, num_heads=heads)
        attended = self._dense(attended, f"{name}.attention.output.dense")
        state = self._normalised_sum(state, attended, f"{name}.attention.output")
        wide = self._node("Gelu", self._dense(state, f"{name}.intermediate.dense"), domain=_RUNTIME)
        return self._normalised_sum(state, self._dense(wide, f"{name}.output.dense"), f"{name}.output")

    def _dense(self, state: str, name: str) -> str:
        # Seven bits, since AVX2 adds pairs of products in 16, which full bytes would overflow.
        weights, scales = _as_int8(self._tensors[f"{name}.weight"], 63)
        constants = self._constant(weights.T), self._constant(scales[:, 0]), "", self._tensor(f"{name}.bias")
        return self._node("DynamicQuantizeMatMul", state, *constants, domain=_RUNTIME)

    def _normalised_sum(self, left: str, right: str, name: str) -> str:
        scale, bias = (self._tensor(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        total = self._node("Add", left, right)
        return self._node("LayerNormalization", total, scale, bias, epsilon=self._config["layer_norm_eps"])

    def _tensor(self, name: str) -> str:
        return self._constant(self._tensors[name])

    def _constant(self, value: Any) -> str:
        self._constants.append(numpy_helper.from_array(np.asarray(value), f"constant{len(self._constants)}"))
        return self._constants[-1].name

    def _node(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = f"{kind}{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output


def _as_int8(matrix: Any, largest: int) -> tuple[Any, Any]:
    """With a scale for each row."""
    scales = np.maximum(np.abs(matrix).max(axis=1, keepdims=True), 1e-8) / largest
    matrix /= scales
    return np.rint(matrix, out=matrix).astype(np.int8), scales

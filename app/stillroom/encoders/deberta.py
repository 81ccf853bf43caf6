"""A DeBERTa-v3 classifier as an 8-bit graph (He et al., 2021). Its attention also weighs how far apart tokens are."""

import math
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto

from stillroom.encoders.graph import RUNTIME, Graph, as_int8

_IDS = "input_ids"
_BLOCK = 128


class Deberta(Graph):
    def build(self) -> onnx.ModelProto:
        length, span = self.node("Shape", _IDS, start=1), self.integers(self.config["position_buckets"])
        # A text needs only the distances that are shorter than itself.
        reach = self.node("Min", length, span)
        rows = self.node("Sub", span, reach), self.node("Add", span, reach)
        square = self.node("Concat", length, length, axis=0)
        buckets = self.node("Slice", self.constant(self._buckets()), self.integers(0, 0), square)
        buckets = self.node("Add", self.node("Cast", buckets, to=TensorProto.INT64), reach)
        buckets = self.node("Expand", buckets, self.integers(self.config["num_attention_heads"], 1, 1))
        state = self.normalised(self.words(_IDS), "embeddings")
        for number in range(self.config["num_hidden_layers"]):
            name = f"encoder.layer.{number}"
            state = self.after_attention(state, self._attend(state, f"{name}.attention.self", buckets, rows), name)
        pooled = self.node("Gelu", self.dense(self.first_token(state), "pooler.dense"), domain=RUNTIME)
        return self.model((_IDS,), self.dense(pooled, "classifier"))

    def dense(self, state: str, name: str) -> str:
        """In blocks. A few of this model's activations are huge, and one scale for all would round the rest to 0."""
        width, depth = self.tensors[f"{name}.weight"].shape
        weights, scales = as_int8(self.take(f"{name}.weight").reshape(-1, _BLOCK), 127)
        stored = self.constant((weights.view(np.uint8) ^ 128).reshape(width, -1, _BLOCK))
        inputs = state, stored, self.constant(scales.reshape(width, -1)), "", "", self.tensor(f"{name}.bias")
        shape = {"K": depth, "N": width, "bits": 8, "block_size": _BLOCK, "accuracy_level": 4}
        return self.node("MatMulNBits", *inputs, domain=RUNTIME, **shape)

    def _attend(self, state: str, name: str, buckets: str, rows: tuple[str, str]) -> str:
        heads, size = self.config["num_attention_heads"], self.config["hidden_size"]

        def by_head(values: str, *order: int) -> str:
            return self.node(
                "Transpose", self.node("Reshape", values, self.integers(-1, heads, size // heads)), perm=order
            )

        def distances(part: str) -> str:
            table = self._distances() @ self.take(f"{name}.{part}.weight").T + self.take(f"{name}.{part}.bias")
            return self.node("Slice", self.constant(table), *rows)

        query, key, value = (self.dense(state, f"{name}.{part}_proj") for part in ("query", "key", "value"))
        query, key = by_head(query, 1, 0, 2), by_head(key, 1, 2, 0)
        to_place = self.node("MatMul", query, by_head(distances("key_proj"), 1, 2, 0))
        from_place = self.node("MatMul", by_head(distances("query_proj"), 1, 0, 2), key)
        scores = self.node(
            "Sum",
            self.node("MatMul", query, key),
            self.node("GatherElements", to_place, buckets, axis=2),
            self.node("GatherElements", from_place, buckets, axis=1),
        )
        weights = self.node("Softmax", self.node("Mul", scores, self.constant(np.float32((3 * size / heads) ** -0.5))))
        attended = self.node("Transpose", self.node("MatMul", weights, by_head(value, 1, 0, 2)), perm=(1, 0, 2))
        return self.node("Reshape", attended, self.integers(1, -1, size))

    def _distances(self) -> Any:
        table = self.take("encoder.rel_embeddings.weight")
        table -= table.mean(axis=1, keepdims=True)
        table /= np.sqrt(table.var(axis=1, keepdims=True) + self.config["layer_norm_eps"])
        return table * self.take("encoder.LayerNorm.weight") + self.take("encoder.LayerNorm.bias")

    def _buckets(self) -> Any:
        """For each pair of places: their distance if they are near, and otherwise one that grows by its logarithm."""
        near, most = self.config["position_buckets"] // 2, self.config["max_position_embeddings"]
        apart = np.arange(most)[:, None] - np.arange(most)
        far = np.ceil(np.log(np.maximum(abs(apart), near) / near) / math.log((most - 1) / near) * (near - 1)) + near
        return np.where(abs(apart) <= near, apart, np.sign(apart) * np.minimum(far, 2 * near - 1)).astype(np.int16)

"""BERT as an int8 graph. It gives a classifier's logits, or else a vector for each token."""

import onnx

from stillroom.encoders.graph import RUNTIME, Graph

_INPUTS = ("input_ids", "token_type_ids")


class Bert(Graph):
    def build(self) -> onnx.ModelProto:
        state = self._embeddings()
        for number in range(self.config["num_hidden_layers"]):
            name, heads = f"encoder.layer.{number}", self.config["num_attention_heads"]
            parts = (self.dense(state, f"{name}.attention.self.{part}") for part in ("query", "key", "value"))
            attended = self.node("MultiHeadAttention", *parts, domain=RUNTIME, num_heads=heads)
            state = self.after_attention(state, attended, name)
        if "classifier.weight" in self.tensors:
            state = self.dense(self.node("Tanh", self.dense(self.first_token(state), "pooler.dense")), "classifier")
        return self.model(_INPUTS, state)

    def _embeddings(self) -> str:
        ids, types = _INPUTS
        table = self.tensor("embeddings.position_embeddings.weight")
        positions = self.node("Slice", table, self.integers(0), self.node("Shape", ids, start=1))
        kinds = self.node("Gather", self.tensor("embeddings.token_type_embeddings.weight"), types)
        return self.normalised(self.node("Add", self.node("Add", self.words(ids), kinds), positions), "embeddings")

"""Turn the safetensors of a model that is laid out like Llama into a quantised GGUF, without PyTorch.

It runs in a child process.
"""

import ctypes
import json
import os
import struct
import threading
from pathlib import Path
from typing import Any

import gguf
import llama_cpp
import numpy as np
from numpy.typing import NDArray

from stillroom.core.errors import StillroomError
from stillroom.llm import backend
from stillroom.llm.catalogue import Recipe
from stillroom.workers.cpu import usable_cores


class Converter:
    def __init__(self, cancelled: threading.Event) -> None:
        """Neither step can pause: cancelling kills the process."""

    def to_gguf(self, folder: Path, target: Path, name: str, recipe: Recipe) -> None:
        config = _read_json(folder / "config.json")
        writer = gguf.GGUFWriter(target, recipe.architecture)
        writer.add_name(name)
        _add_shape(writer, config)
        _add_tokenizer(writer, folder, config, recipe)
        names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
        heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
        for original, bits in (each for file in recipe.weights for each in _read_tensors(folder / file).items()):
            renamed = names.get_name(original, try_suffixes=(".weight",))
            assert renamed, original
            if count := heads.get(original.split(".")[-2]):
                bits = _interleave_rotary_halves(bits, count)
            if bits.ndim == 1:  # llama.cpp wants its norms in 32 bits, of which BF16 is the upper half.
                writer.add_tensor(renamed, (bits.astype(np.uint32) << 16).view(np.float32))
            else:
                writer.add_tensor(renamed, bits, raw_dtype=gguf.GGMLQuantizationType.BF16)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()

    def quantise(self, source: Path, target: Path, quantisation: str) -> None:
        backend.start()
        options = llama_cpp.llama_model_quantize_default_params()
        options.ftype = getattr(llama_cpp, f"LLAMA_FTYPE_MOSTLY_{quantisation}")
        options.nthread = usable_cores()
        if llama_cpp.llama_model_quantize(os.fsencode(source), os.fsencode(target), ctypes.pointer(options)):
            raise StillroomError("The model could not be compressed. Check that the disk has room, and try again.")


def _read_json(path: Path) -> dict[str, Any]:
    content: dict[str, Any] = json.loads(path.read_bytes())
    return content


def _read_tensors(path: Path) -> dict[str, NDArray[np.uint16]]:
    """Map the tensors as raw bits. The safetensors library cannot give BF16 to NumPy."""
    with path.open("rb") as file:
        (length,) = struct.unpack("<Q", file.read(8))
        index = json.loads(file.read(length))
    index.pop("__metadata__", None)
    assert all(entry["dtype"] == "BF16" for entry in index.values())
    return {
        name: np.memmap(path, np.uint16, "r", 8 + length + entry["data_offsets"][0], tuple(entry["shape"]))
        for name, entry in index.items()
    }


def _interleave_rotary_halves(weights: NDArray[np.uint16], heads: int) -> NDArray[np.uint16]:
    """Transformers rotates row i of a head with row i + half; llama.cpp rotates neighbours."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_vocab_size(config["vocab_size"])


def _add_tokenizer(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any], recipe: Recipe) -> None:
    tokenizer = _read_json(folder / "tokenizer.json")
    added = {token["content"]: token for token in tokenizer["added_tokens"]}
    ids = tokenizer["model"]["vocab"] | {text: token["id"] for text, token in added.items()}
    kinds = {text: gguf.TokenType.CONTROL if t["special"] else gguf.TokenType.USER_DEFINED for text, t in added.items()}
    tokens = sorted(ids, key=ids.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(recipe.pre_tokenizer)
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.get(token, gguf.TokenType.NORMAL) for token in tokens])
    writer.add_token_merges(
        [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    if recipe.template_file:
        writer.add_chat_template((folder / recipe.template_file).read_text(encoding="utf-8"))
    else:
        writer.add_chat_template(_read_json(folder / "tokenizer_config.json")["chat_template"])

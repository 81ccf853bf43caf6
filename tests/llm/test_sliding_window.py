"""A model whose layers look only a few tokens back, as Gemma's do. Its weights are random."""

import threading

import gguf
import numpy as np
import pytest

from stillroom.llm.checkpoints import Checkpoints
from stillroom.llm.context import Context
from stillroom.llm.encoding import Mark
from stillroom.llm.weights import Weights

WIDTH, WINDOW, TOKENS = 64, 8, 100


@pytest.fixture(scope="module")
def weights(tmp_path_factory):
    chance, writer = np.random.default_rng(0), gguf.GGUFWriter(path := tmp_path_factory.mktemp("m") / "m", "gemma3")
    sizes = {"block_count": 2, "context_length": 256, "embedding_length": WIDTH, "feed_forward_length": WIDTH}
    sizes |= {"head_count": 1, "sliding_window": WINDOW, "vocab_size": TOKENS, "layer_norm_rms_eps": 1e-5}
    for name, value in (sizes | {"tokenizer_model": "none"}).items():
        getattr(writer, f"add_{name}")(value)
    matrices = "attn_q attn_k attn_v attn_output ffn_gate ffn_up ffn_down".split()
    norms = "attn_norm attn_q_norm attn_k_norm post_attention_norm ffn_norm post_ffw_norm".split()
    shapes = {"token_embd": (TOKENS, WIDTH), "output_norm": WIDTH}
    for layer in range(2):
        shapes |= {f"blk.{layer}.{name}": (WIDTH, WIDTH) if name in matrices else WIDTH for name in matrices + norms}
    for name, shape in shapes.items():
        writer.add_tensor(f"{name}.weight", chance.normal(0, 0.5, shape).astype(np.float32))
    for write in (
        writer.write_header_to_file,
        writer.write_kv_data_to_file,
        writer.write_tensors_to_file,
        writer.close,
    ):
        write()
    return Weights(path)


@pytest.mark.parametrize("shared", [3, 20, 36, 40])
def test_a_restored_state_is_not_rolled_back_into_cells_that_it_lacks(weights, shared):
    context, fresh = (Context(weights, 256, threading.Event()) for _ in range(2))
    checkpoints, first, mark = Checkpoints(context, None, ""), list(range(42)), [Mark(40, on_disk=False)]
    for prompt in (first, [99, 98], first):
        checkpoints.read(prompt, mark)
    reused = checkpoints.read(changed := [*first[:shared], 77, 78], [])
    fresh.append(changed)
    assert np.allclose(context.logits(), fresh.logits(), atol=0.05)
    assert reused == (40 if shared == 40 else 0)

"""The encoders that Stillroom runs on ONNX Runtime, and where each comes from."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Listing:
    id: str
    label: str
    """Completes "Downloading ..."."""
    repository: str
    revision: str
    max_tokens: int
    hashes: dict[str, str]
    """The SHA-256 of those files whose hash is known in advance."""
    onnx: str = "onnx/model_quint8_avx2.onnx"
    """The publisher's int8 file. Without it, `model.safetensors` is converted."""


ENGLISH = Listing(
    "all-minilm-l6-v2",
    "the search model",
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    256,
    {
        "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
        "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    },
    "onnx/model_quantized.onnx",
)
MULTILINGUAL = Listing(
    "paraphrase-multilingual-minilm-l12-v2",
    "the multilingual search model",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    128,
    {
        "tokenizer.json": "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
        "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    },
)
RERANKER = Listing(
    "ms-marco-minilm-l6-v2",
    "the reranker",
    "cross-encoder/ms-marco-MiniLM-L6-v2",
    "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    384,
    {"model.safetensors": "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae"},
)
CHECKER = Listing(
    "deberta-v3-base-mnli-fever-anli",
    "the claim checker",
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    384,
    {
        "tokenizer.json": "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202",
        "model.safetensors": "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707",
    },
    "onnx/model_8bit_blocks.onnx",
)
"""Its publisher has no 8-bit file that is fit for it, so it is always converted."""
MULTILINGUAL_CHECKER = Listing(
    "mdeberta-v3-base-xnli-multilingual-nli-2mil7",
    "the multilingual claim checker",
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
    "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    384,
    {
        "tokenizer.json": "e23095eb61ba944c7be3a5d3e8ec19e37ce7ced0daa03550bde03e83c21b3f8a",
        "model.safetensors": "7c8e29f1115986d032e92b0fbaa0bdef1062a46f658b08705f237c05014a8541",
    },
    CHECKER.onnx,
)

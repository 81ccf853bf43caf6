"""Turn a model's safetensors into an 8-bit ONNX graph, without PyTorch. Runs in a child process."""

import json
import threading
from pathlib import Path

import onnx
from safetensors.numpy import load_file

from stillroom.encoders.bert import Bert
from stillroom.encoders.deberta import Deberta

_KINDS: dict[str, type[Bert | Deberta]] = {"bert": Bert, "deberta-v2": Deberta}


class Converter:
    def __init__(self, cancelled: threading.Event) -> None:
        """It cannot pause: cancelling kills the process."""

    def to_onnx(self, folder: Path, target: Path) -> None:
        config, stored = json.loads((folder / "config.json").read_bytes()), load_file(folder / "model.safetensors")
        tensors = {name.removeprefix("bert.").removeprefix("deberta."): data for name, data in stored.items()}
        model = _KINDS[config["model_type"]](config, tensors).build()
        # Weights in a file of their own are mapped, so that only the words in use take up memory.
        unfinished, weights = target.with_suffix(".unfinished"), target.with_suffix(".weights")
        weights.unlink(missing_ok=True)
        onnx.save_model(model, unfinished, "protobuf", save_as_external_data=True, location=weights.name)
        unfinished.replace(target)

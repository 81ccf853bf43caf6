"""Start llama.cpp. Used in a child process."""

import ctypes
import functools
import os
from pathlib import Path

import llama_cpp


@functools.cache
def start() -> None:
    """The packaged app has a library for each generation of processor, of which ggml loads the best that runs here."""
    folder = Path(llama_cpp.__file__).with_name("lib")
    if any(folder.glob("*ggml-cpu-*")):
        # Through llama's library, since a wheel has several copies of ggml's, and only the one that it uses will do.
        names = (folder / name for name in ("libllama.so", "libllama.dylib", "ggml.dll"))
        ctypes.CDLL(str(next(filter(Path.exists, names)))).ggml_backend_load_all_from_path(os.fsencode(folder))
    llama_cpp.llama_backend_init()

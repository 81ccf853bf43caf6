"""Show pictures to a model, through its projector file. Used in a child process."""

import ctypes
import io
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import llama_cpp
from llama_cpp import mtmd_cpp as mtmd
from PIL import Image, ImageOps

from stillroom.core.errors import InvalidInput, StillroomError
from stillroom.llm.context import BATCH, Context
from stillroom.llm.template import IMAGE_MARKER
from stillroom.llm.weights import Weights
from stillroom.workers.cpu import usable_cores

_LONGEST_SIDE = 1024
_NO_TOKEN = -1


class Vision:
    def __init__(self, projector: Path, weights: Weights) -> None:
        options = mtmd.mtmd_context_params_default()
        options.use_gpu, options.n_threads, options.warmup = weights.on_gpu, usable_cores(), False
        options.media_marker = IMAGE_MARKER.encode()
        handle = mtmd.mtmd_init_from_file(os.fsencode(projector), weights.handle, options)
        if not (handle and mtmd.mtmd_support_vision(handle)):
            raise StillroomError(f"{projector.name} is damaged, or is not the projector of this model.")
        self._handle = handle
        self._weights = weights

    def count(self, prompt: str, images: Sequence[bytes]) -> int:
        with self._chunks(prompt, images) as chunks:
            return int(mtmd.mtmd_helper_get_n_tokens(chunks))

    def read(self, context: Context, prompt: str, images: Sequence[bytes]) -> None:
        context.keep(0)
        context.make_room(context.size)
        end = llama_cpp.llama_pos(0)
        with self._chunks(prompt, images) as chunks:
            if mtmd.mtmd_helper_eval_chunks(
                self._handle, context.handle, chunks, llama_cpp.llama_pos(0), 0, BATCH, True, ctypes.pointer(end)
            ):
                raise StillroomError("The model could not read the image.")
        context.tokens = [_NO_TOKEN] * end.value  # No later prompt reuses any of it.

    @contextmanager
    def _chunks(self, prompt: str, images: Sequence[bytes]) -> Iterator[Any]:
        with ExitStack() as held:
            bitmaps = []
            for picture in map(_decoded, images):
                pixels = (ctypes.c_uint8 * (3 * picture.width * picture.height)).from_buffer_copy(picture.tobytes())
                bitmaps.append(bitmap := mtmd.mtmd_bitmap_init(picture.width, picture.height, pixels))
                held.callback(mtmd.mtmd_bitmap_free, bitmap)
            chunks = mtmd.mtmd_input_chunks_init()
            assert chunks
            held.callback(mtmd.mtmd_input_chunks_free, chunks)
            data = prompt.encode(errors="replace")
            text = mtmd.mtmd_input_text(data, len(data), not prompt.startswith(self._weights.vocabulary.bos_text), True)
            array = (mtmd.mtmd_bitmap_p_ctypes * len(bitmaps))(*bitmaps)
            if mtmd.mtmd_tokenize(self._handle, chunks, ctypes.pointer(text), array, len(bitmaps)):
                raise StillroomError("The model could not take the image.")
            yield chunks


def _decoded(data: bytes) -> Image.Image:
    try:
        picture = ImageOps.exif_transpose(Image.open(io.BytesIO(data))).convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError):
        raise InvalidInput("The image is damaged, too large, or of a kind that cannot be shown.") from None
    picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")

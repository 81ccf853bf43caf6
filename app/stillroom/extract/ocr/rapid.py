"""PaddleOCR's models, as rapidocr ships them: find lines, and read Latin, Chinese and Japanese."""

import math
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import rapidocr

from stillroom.extract.ocr.strips import Pixels, Quad, Recognised, size_of
from stillroom.workers.cpu import usable_cores

# Named, because rapidocr would otherwise check them against a server's copy, or download them.
_MODELS = Path(rapidocr.__file__).with_name("models")
_SETTINGS = {
    "Det.model_path": str(_MODELS / "PP-OCRv6_det_small.onnx"),
    "Rec.model_path": str(_MODELS / "PP-OCRv6_rec_small.onnx"),
    "Global.log_level": "critical",
    "Global.use_cls": False,
    "Global.use_preprocess_img": False,
    "Global.return_word_box": True,
    "Det.limit_type": "max",
    "Det.limit_side_len": 16_000,
    "Det.max_candidates": 5000,
    "Rec.rec_batch_num": 1,
}
_THREADS = "EngineConfig.onnxruntime.intra_op_num_threads"
_SEARCHED_PIXELS = (1_250_000, 3_000_000)
"""The second is for small print."""
_SMALLEST_LINE = 13
_WORD = re.compile(r"[\u3000-\u30ff\u3400-\u9fff]|[^\s\u3000-\u30ff\u3400-\u9fff]+")


class Rapid:
    def __init__(self) -> None:
        self._finder = rapidocr.RapidOCR(params=_SETTINGS | {_THREADS: usable_cores()})
        self._reader = rapidocr.RapidOCR(params=_SETTINGS | {_THREADS: 1})

    def find(self, pixels: Pixels) -> list[Quad]:
        """The lines, as if they were upright."""
        height, width = pixels.shape[:2]
        for area in _SEARCHED_PIXELS:
            zoom = min(2.5, math.sqrt(area / (width * height)))
            size = max(32, round(width * zoom)), max(32, round(height * zoom))
            scaled = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)
            boxes = getattr(self._finder(scaled, use_rec=False), "boxes", None)
            quads = [] if boxes is None else list(np.asarray(boxes, np.float32))
            if not quads or zoom >= 1 or np.median([min(size_of(quad)) for quad in quads]) >= _SMALLEST_LINE:
                break
        return [quad * np.array([width / size[0], height / size[1]], np.float32) for quad in quads]

    def read(self, strips: Sequence[Pixels]) -> list[Recognised]:
        """One on each core: a batch would pad them all to the longest."""
        with ThreadPoolExecutor(usable_cores()) as pool:
            return list(pool.map(self._read, strips))

    def _read(self, strip: Pixels) -> Recognised:
        output: Any = self._reader.recognize_txt([strip])
        text, info = output.txts[0], output.word_results[0]
        columns = iter(column for word in info.word_cols for column in word)
        words = []
        for word in _WORD.findall(text):
            # The model gives the middle of each character, in steps of a sixth of the line's height.
            places, half = [next(columns, 0) for _ in word], 1.5 if word.isascii() else 2.5
            start, end = max(0, places[0] + 0.5 - half), min(info.line_txt_len, places[-1] + 0.5 + half)
            words.append((word, start / info.line_txt_len, end / info.line_txt_len))
        return Recognised(" ".join(text.split()), float(output.scores[0]), words)

"""Pictures, by OCR. Each frame of a TIFF is a page."""

import io
import math
from functools import partial

import pi_heif
from PIL import Image, ImageOps, UnidentifiedImageError

from stillroom.extract.errors import Unreadable
from stillroom.extract.extraction import Extraction, Reading
from stillroom.extract.limits import MAX_PAGES, MAX_PIXELS
from stillroom.extract.pages.layout import Layout, PageContent
from stillroom.extract.pages.scanning import MOST_PIXELS, Picture, Scanner, add_recognised

pi_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = None  # Checked here instead, for each frame, and with a message.

_KINDS = ("PNG", "JPEG", "TIFF", "BMP", "GIF", "WEBP", "HEIF")


def read(data: bytes, extraction: Extraction) -> Reading:
    with open_image(data) as image:
        pages = extraction.about.pages = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
        if pages > MAX_PAGES:
            raise Unreadable(f"It has {pages:,} pages, and the limit is {MAX_PAGES:,}.")
        layout, scanner = Layout(extraction), Scanner(extraction)
        for number in range(1, pages + 1):
            extraction.turn_to(number)
            layout.add(PageContent([scanner.lines(partial(picture_of, image, number))]))
            yield
        layout.finish()
        scanner.own_up()


def recognise_page(data: bytes, number: int, extraction: Extraction) -> None:
    with open_image(data) as image:
        add_recognised(number, partial(picture_of, image, number), extraction)


def open_image(data: bytes) -> Image.Image:
    try:
        return Image.open(io.BytesIO(data), formats=_KINDS)
    except UnidentifiedImageError as error:
        raise Unreadable("It is damaged, or is not a picture.") from error


def picture_of(frame: Image.Image, number: int) -> Picture:
    if number - 1 != frame.tell() and frame.format == "TIFF":
        frame.seek(number - 1)
    if frame.width * frame.height > MAX_PIXELS:
        raise Unreadable(f"It has {frame.width * frame.height:,} pixels, and the limit is {MAX_PIXELS:,}.")
    image = ImageOps.exif_transpose(frame)
    if image.mode.startswith("I"):  # Sixteen bits of grey, which a plain conversion would clip to white.
        image = image.convert("I").point(lambda value: value * (1 / 256))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    image = image.convert("L" if image.mode in ("1", "L", "I") else "RGB")
    across, down = (float(dots) for dots in frame.info.get("dpi", (1, 1)))
    stretch = across / down if down > 0 and 0.25 < across / down < 4 else 1  # A fax has oblong pixels.
    zoom = min(1, math.sqrt(MOST_PIXELS / (image.width * image.height * stretch)))
    size = max(1, round(image.width * zoom)), max(1, round(image.height * zoom * stretch))
    x, y = image.width / size[0], image.height / size[1]
    return Picture(image.resize(size).convert("RGB"), lambda box: (box[0] * x, box[1] * y, box[2] * x, box[3] * y))

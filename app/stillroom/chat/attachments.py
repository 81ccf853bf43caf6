"""The images that come with a question."""

from collections.abc import Sequence
from pathlib import Path

from stillroom.core.errors import InvalidInput
from stillroom.core.text import size_in_words

MAX_IMAGES, MAX_IMAGE_BYTES = 4, 25_000_000
SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp")


def check_images(images: Sequence[bytes]) -> None:
    if len(images) > MAX_IMAGES or any(len(image) > MAX_IMAGE_BYTES for image in images):
        raise InvalidInput(f"A question can have {MAX_IMAGES} images, of up to {size_in_words(MAX_IMAGE_BYTES)} each.")


def read_images(paths: Sequence[Path]) -> list[bytes]:
    images = []
    for path in paths:
        try:
            with path.open("rb") as file:
                images.append(file.read(MAX_IMAGE_BYTES + 1))
        except OSError as error:
            raise InvalidInput(f"{path} cannot be read: {error.strerror}.") from error
        check_images(images)
    return images

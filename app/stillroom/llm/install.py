"""Put a catalogue model on this machine: the publisher's GGUF, or else one converted here."""

import shutil
import threading
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from stillroom.core.progress import Progress
from stillroom.llm.catalogue import Listing, Recipe
from stillroom.network.hub import Hub, HubFile, require_space
from stillroom.network.saving import save_once
from stillroom.workers.worker import Worker

_SMALL_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json")


def install(hub: Hub, listing: Listing, target: Path, stop: threading.Event) -> Iterator[Progress]:
    published = HubFile(listing.repository, listing.file)
    if listing.recipe is None or hub.has(published, stop):
        yield from hub.download(published, target, listing.name, stop)
    else:
        yield from save_once(target, _convert(hub, listing, listing.recipe, target, stop), listing.name, stop)


def _convert(hub: Hub, listing: Listing, recipe: Recipe, target: Path, stop: threading.Event) -> Iterator[Progress]:
    folder = target.with_suffix(".source")
    hashes = dict.fromkeys(filter(None, (*_SMALL_FILES, recipe.template_file))) | dict(recipe.weights)
    for name, sha256 in hashes.items():
        file = HubFile(recipe.repository, name, recipe.revision, sha256)
        yield from hub.download(file, folder / name, listing.name, stop)

    full, quantised = folder / "full.gguf", folder / "quantised.gguf"
    try:
        require_space(
            folder, sum((folder / name).stat().st_size for name in recipe.weights) + int(listing.size_gb * 1e9)
        )
        with closing(Worker("The converter", "stillroom.llm.convert:Converter")) as converter:
            yield Progress(f"Converting {listing.name}")
            converter.call("to_gguf", folder, full, listing.name, recipe, stop=stop)
            yield Progress(f"Compressing {listing.name}, which takes a minute or two")
            converter.call("quantise", full, quantised, recipe.quantisation, stop=stop)
        quantised.replace(target)
    finally:
        full.unlink(missing_ok=True)
        quantised.unlink(missing_ok=True)
    shutil.rmtree(folder)

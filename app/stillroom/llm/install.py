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
    for name in _SMALL_FILES:
        yield from hub.download(HubFile(recipe.repository, name, recipe.revision), folder / name, listing.name, stop)
    weights = HubFile(recipe.repository, "model.safetensors", recipe.revision, recipe.sha256)
    yield from hub.download(weights, folder / weights.name, listing.name, stop)

    full, quantised = folder / "full.gguf", folder / "quantised.gguf"
    try:
        require_space(folder, (folder / weights.name).stat().st_size + int(listing.size_gb * 1e9))
        with closing(Worker("The converter", "stillroom.llm.convert:Converter")) as converter:
            yield Progress(f"Converting {listing.name}")
            converter.call("to_gguf", folder, full, listing.name, stop=stop)
            yield Progress(f"Compressing {listing.name}, which takes a minute or two")
            converter.call("quantise", full, quantised, recipe.quantisation, stop=stop)
        quantised.replace(target)
    finally:
        full.unlink(missing_ok=True)
        quantised.unlink(missing_ok=True)
    shutil.rmtree(folder)

"""What a bibliography says of a document."""

import functools
import json
from dataclasses import asdict, dataclass

from stillroom.core.from_json import rebuilt

_PARTICLES = frozenset("da das de del della den der di do dos du el la le ten ter van von zu".split())


@dataclass(frozen=True)
class BibRecord:
    """A field that is not known is empty."""

    title: str = ""
    authors: tuple[str, ...] = ()
    """Each as "Family, Given". An organisation has no comma."""
    year: int | None = None
    venue: str = ""
    doi: str = ""
    arxiv: str = ""

    @property
    def families(self) -> list[str]:
        return [each.partition(",")[0] for each in self.authors]

    @property
    def names(self) -> str:
        """As they are spoken."""
        return ", ".join(" ".join(reversed(each.split(", ", 1))) for each in self.authors)

    @property
    def cited_as(self) -> str:
        """Such as "Lee et al. (2019)". Empty without authors."""
        families = self.families
        who = f"{families[0]} et al." if len(families) > 2 else " and ".join(families)
        return who and f"{who} ({self.year or 'n.d.'})"

    @property
    def in_full(self) -> str:
        """As an entry of a bibliography."""
        ids = (self.doi and f"doi:{self.doi}", self.arxiv and f"arXiv:{self.arxiv}")
        parts = (f"{'; '.join(self.authors)} ({self.year or 'n.d.'})".strip(), self.title, self.venue, *ids)
        return " ".join(each if each.endswith((".", "?", "!")) else f"{each}." for each in parts if each)

    def day_within(self, own: str | None) -> str | None:
        """What filters go by: the file's own date if that is in the year, or else the year's first day."""
        if self.year is None:
            return None
        return own if own and own.startswith(str(self.year)) else f"{self.year}-01-01"

    def as_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False)


@functools.lru_cache(1000)
def record_from(stored: str | None) -> BibRecord | None:
    given = json.loads(stored or "{}")
    return rebuilt(BibRecord, given) if given else None


def family_first(name: str) -> str:
    """ "Ann van der Berg" gives "van der Berg, Ann". A name that has a comma is in that order already."""
    words = name.split()
    if "," in name or len(words) < 2:
        return " ".join(words)
    at = next((at for at, word in enumerate(words[:-1]) if at and word.lower() in _PARTICLES), len(words) - 1)
    return f"{' '.join(words[at:])}, {' '.join(words[:at])}"

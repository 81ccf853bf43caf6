"""A keyword query, apart from any engine's syntax."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Phrase:
    words: tuple[str, ...]
    """As `terms.words` gives them, so of letters and digits alone."""
    prefix: bool = False
    """The last word may go on."""
    in_text: bool = False
    """It does not count in a chunk's heading, or in its document's name."""


@dataclass(frozen=True)
class Near:
    phrases: tuple[Phrase, ...]
    distance: int
    """The most words between them."""


@dataclass(frozen=True)
class AllOf:
    parts: tuple["Expression", ...]
    without: tuple["Expression", ...] = ()


@dataclass(frozen=True)
class AnyOf:
    parts: tuple["Expression", ...]


Expression = Phrase | Near | AllOf | AnyOf


def as_fts5(expression: Expression) -> str:
    """Only quoted words get into it, so no text is read as FTS5's own syntax."""
    match expression:
        case Phrase(words, prefix, in_text):
            return "text: " * in_text + f'"{" ".join(words)}"' + " *" * prefix
        case Near(phrases, distance):
            return f"NEAR({' '.join(map(as_fts5, phrases))}, {distance})"
        case AnyOf((only,)) | AllOf((only,), ()):
            return as_fts5(only)
        case AnyOf(parts):
            return f"({' OR '.join(map(as_fts5, parts))})"
        case AllOf(parts, without):
            wanted = f"({' AND '.join(map(as_fts5, parts))})"
            return f"({wanted} NOT {as_fts5(AnyOf(without))})" if without else wanted

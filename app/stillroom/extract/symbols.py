"""What the codes of the Symbol and Wingdings fonts show. Taken as letters, "50 µg" would be "50 mg"."""

import string

_PRIVATE_USE = 0xF000
"""Word stores a sign of these fonts under its code, or under that plus this."""
_SYMBOL = dict(zip(string.ascii_lowercase, "αβχδεφγηιϕκλμνοπθρστυϖωξψζ", strict=True))
_SYMBOL |= dict(zip(string.ascii_uppercase, "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", strict=True))
_SYMBOL |= {sign: sign for sign in " !#%&()*+,./0123456789:;<=>?[]_{|}"}
_SYMBOL |= {"-": "−", "@": "≅", "~": "∼", "^": "⊥", "\\": "∴", '"': "∀", "$": "∃"}
_SYMBOL |= dict(zip(map(chr, range(0xA0, 0xBD)), "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…", strict=True))
_SYMBOL |= {"\xc6": "∅", "\xce": "∈", "\xd2": "®", "\xd3": "©", "\xd4": "™", "\xd6": "√", "\xd7": "⋅", "\xe5": "∑"}
_WINGDINGS = {"o": "☐", "q": "☐", "\xa8": "☐", "x": "☒", "\xfd": "☒", "\xfe": "☑", "\xfc": "✓", "\xfb": "✗", " ": " "}
_WINGDINGS |= {"\xa7": "▪", "\x9f": "•", "\xe0": "→", "\xdf": "←"}
_FONTS = {"symbol": _SYMBOL, "wingdings": _WINGDINGS}
_UNKNOWN = "\ufffd"


def as_seen(text: str, font: str | None) -> str:
    """A sign that is not known is marked, so that it neither vanishes nor passes for a letter."""
    if (signs := _FONTS.get((font or "").lower())) is None:
        return text
    codes = (ord(each) - _PRIVATE_USE if 0 <= ord(each) - _PRIVATE_USE < 256 else ord(each) for each in text)
    return "".join(signs.get(chr(code), _UNKNOWN) if code < 256 else chr(code) for code in codes)

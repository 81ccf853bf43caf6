"""Write the number of a clause or a list item."""

_ROMAN = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc")),
    *((50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)
_CHINESE = "〇一二三四五六七八九"
_WORDS = "One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve".split()
_ORDINAL_WORDS = "First Second Third Fourth Fifth Sixth Seventh Eighth Ninth Tenth Eleventh Twelfth".split()


def numeral(number: int, style: str) -> str:
    """`style` is Word's name for it. A style, or a number, that is not known here gives digits."""
    match style:
        case "none":
            return ""
        case "lowerLetter" | "upperLetter" if 0 < number < 1000:
            letters = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)  # After z come aa, bb.
            return letters.upper() if style == "upperLetter" else letters
        case "lowerRoman" | "upperRoman" if 0 < number < 4000:
            return _roman(number).upper() if style == "upperRoman" else _roman(number)
        case "decimalZero":
            return f"{number:02}"
        case "ordinal":
            return f"{number}{'th' if 10 < number % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
        case "cardinalText" | "ordinalText" if 0 < number <= len(_WORDS):
            return (_WORDS if style == "cardinalText" else _ORDINAL_WORDS)[number - 1]
        case "chineseCounting" | "chineseCountingThousand" | "japaneseCounting" | "taiwaneseCountingThousand" if (
            0 < number < 100
        ):
            tens, units = divmod(number, 10)
            return _CHINESE[tens] * (tens > 1) + "十" * (tens > 0) + _CHINESE[units] * (units > 0)
    return str(number)


def _roman(number: int) -> str:
    text = ""
    for value, letters in _ROMAN:
        count, number = divmod(number, value)
        text += letters * count
    return text

"""The inputs of a calculation, each of which the user can swap for another figure."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QWidget

from stillroom.core.calculation import Calculation, Figure
from stillroom.core.text import shorten
from stillroom.desktop.chat.fold import Fold
from stillroom.desktop.controls import column, label
from stillroom.desktop.theme import GAP
from stillroom.evidence.figures.wording import described

_LONGEST = 110


class Inputs(Fold):
    def __init__(self, calculation: Calculation, swap: Callable[[Figure, Figure], object]) -> None:
        self._rows = column(label("Choose another figure, and the answer follows.", "muted"), margin=GAP + 2)
        super().__init__("Change a figure", self._rows)
        self._calculation, self._swap = calculation, swap
        self.choices: list[QComboBox] = []

    def _refresh(self) -> None:
        inputs = [each for each in self._calculation.formula.figures if each.citation]
        for number, figure in enumerate(() if self.choices else inputs, 1):
            self._rows.addWidget(self._choice(number, figure))

    def _choice(self, number: int, figure: Figure) -> QWidget:
        self.choices.append(choice := QComboBox())
        others = self._calculation.candidates
        choice.setAccessibleName(f"Figure {number}")
        choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        choice.addItems([shorten(described(each), _LONGEST) for each in (figure, *others)])
        choice.activated.connect(lambda at: at and self._swap(figure, others[at - 1]))
        return choice

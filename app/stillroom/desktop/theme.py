"""Colours, spacing and type, for light and dark."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from stillroom.core.paths import RESOURCES

GAP = 8
MARGIN = 16
COLUMN_WIDTH = 760
ROW_HEIGHT = 32
ICON_COLOUR = "#7d8590"
"""Reads on both backgrounds, so icons need no repainting when the theme changes."""
ON_ACCENT = "#ffffff"
ACCENT = "#1f7a6d"
WARNING = "#c27a10"
ON_PAPER = {"passage": "#fffbe3", "support": "#ffe873", "found": "#9fe3d6", "marked": "#ffc9e3", "selected": "#b5d5fb"}
"""Highlights on a drawn page, which is white in both themes."""


@dataclass(frozen=True)
class Colours:
    page: str
    panel: str
    card: str
    hover: str
    line: str
    text: str
    muted: str
    link: str
    tint: str
    caution: str
    danger: str
    highlight: str
    marked: str
    wrong: str
    code_style: str


LIGHT = Colours(
    page="#ffffff",
    panel="#f6f7f7",
    card="#ffffff",
    hover="#eaeded",
    line="#dde1e1",
    text="#1c2122",
    muted="#5f696b",
    link="#176b5f",
    tint="#e0f0ed",
    caution="#fdf3de",
    danger="#b3261e",
    highlight="#ffeea8",
    marked="#ffd9ec",
    wrong="#fbe3e0",
    code_style="friendly",
)
DARK = Colours(
    page="#181b1c",
    panel="#1f2324",
    card="#252a2b",
    hover="#2f3536",
    line="#373e3f",
    text="#e7eaea",
    muted="#9aa4a6",
    link="#6cd0bf",
    tint="#203c38",
    caution="#3a3020",
    danger="#f2a19b",
    highlight="#5c4e14",
    marked="#5a2d45",
    wrong="#472725",
    code_style="github-dark",
)

_STYLE = Template("""
QToolTip { background: $card; color: $text; border: 1px solid $line; padding: 4px; }
[role="panel"] { background: $panel; }
[role="card"] { background: $card; border: 1px solid $line; border-radius: 12px; }
[role="bubble"] { background: $hover; border-radius: 14px; padding: 9px 12px; }
[role="notice"] { background: $tint; border-radius: 8px; }
[role="caution"] { background: $caution; border-radius: 8px; }
[role="rule"] { background: $line; min-height: 1px; max-height: 1px; }
[role="title"] { font-size: ${title}pt; font-weight: 600; }
[role="heading"] { font-weight: 600; }
[role="muted"] { color: $muted; }
[role="error"] { color: $danger; }
[role="key"] { font-family: monospace; background: $hover; border-radius: 6px; padding: 8px; }
[role="vault band"] { background: $accent; color: $on_accent; font-weight: 600; padding: 6px;
                     qproperty-alignment: AlignCenter; }
[role="veil"] { background: $tint; border: 2px dashed $accent; border-radius: 16px; font-size: ${title}pt; }

QPushButton { background: $card; border: 1px solid $line; border-radius: 8px; padding: 6px 12px; outline: 0; }
QPushButton:hover { background: $hover; }
QPushButton:disabled { color: $muted; }
QPushButton[role="primary"] { background: $accent; border-color: $accent; color: $on_accent; }
QPushButton[role="primary"]:disabled { background: $hover; border-color: $hover; color: $muted; }
QPushButton[role="flat"] { background: transparent; border-color: transparent; text-align: left; padding: 7px 8px; }
QPushButton[role="flat"]:hover, QPushButton[role="flat"]:checked { background: $hover; }
QPushButton[role="cited"] { background: transparent; border-color: transparent; color: $link; text-align: left;
                            padding: 3px 6px; }
QPushButton[role="cited"]:hover { background: $tint; }
QPushButton[role="chip"] { background: $tint; border-color: $tint; border-radius: 10px; padding: 2px 8px; }
QPushButton[role="chip"]:hover { border-color: $link; }
QPushButton[role="quiet"] { background: transparent; border-color: transparent; color: $muted; padding: 2px 4px 2px 0; }
QPushButton[role="quiet"]:hover { color: $text; }
QPushButton[role="vault"]:checked { background: $accent; border-color: $accent; color: $on_accent; }
QPushButton:focus, QPushButton[role]:focus { border-color: $link; }
QPushButton[role="primary"]:focus { border-color: $text; }
QToolButton { border: 1px solid transparent; border-radius: 6px; padding: 4px; }
QToolButton::menu-indicator, QPushButton::menu-indicator { image: none; width: 0; }
QToolButton:hover, QToolButton:checked { background: $hover; }
QToolButton:focus { border-color: $link; }

QLineEdit, QComboBox, QAbstractSpinBox {
    background: $card; border: 1px solid $line; border-radius: 8px; padding: 6px 8px; }
QLineEdit:focus, QComboBox:focus, QAbstractSpinBox:focus { border-color: $link; }
QAbstractSpinBox QLineEdit { border: 0; padding: 0; }
QLineEdit QToolButton { padding: 0; border: 0; }
QComboBox::drop-down { border: 0; width: 24px; }
QComboBox::down-arrow { image: url("$icons/drop-down.svg"); width: 14px; height: 14px; }
QPlainTextEdit, QTextBrowser, QScrollArea { background: transparent; border: 0; }
QPlainTextEdit[role="exact"], QListView[role="exact"] {
    background: $card; border: 1px solid $line; border-radius: 6px; padding: 4px; }
QPlainTextEdit[role="exact"]:focus, QListView[role="exact"]:focus { border-color: $link; }
QListView[role="exact"]::item { padding: 2px 4px; }

QListView, QTreeView, QTableView { background: transparent; border: 0; outline: 0;
                                   selection-background-color: $tint; selection-color: $text; }
QComboBox QListView { background: $card; border: 1px solid $line; }
QListView::item { padding: 6px 8px; border-radius: 6px; border: 1px solid transparent; }
QTreeView::item { padding: 4px 2px; }
QTableView[showGrid="false"]::item { padding: 0 8px; border-bottom: 1px solid $line; }
QTableView[role="sheet"] { gridline-color: $line; }
QListView::item:hover { background: $hover; }
QListView::item:selected, QTreeView::item:selected, QTableView::item:selected { background: $tint; color: $text; }
QListView::item:focus { border-color: $link; }
QListView::item:disabled { color: $muted; background: transparent; }
QTreeView::indicator, QListView::indicator, QCheckBox::indicator, QMenu::indicator {
    width: 14px; height: 14px; border: 1px solid $muted; border-radius: 4px; }
QTreeView::indicator:checked, QListView::indicator:checked, QCheckBox::indicator:checked, QMenu::indicator:checked {
    background: $accent; border-color: $accent; image: url("$icons/tick.svg"); }
QHeaderView { background: transparent; }
QHeaderView::section:vertical { color: $text; }
QTableCornerButton::section { background: $page; border: 0; border-bottom: 1px solid $line; }
QHeaderView::section { background: transparent; color: $muted; border: 0; border-bottom: 1px solid $line;
                       padding: 6px 8px; }

QTabWidget::pane { border: 0; border-top: 1px solid $line; }
QTabBar { outline: 0; }
QTabBar::tab { color: $muted; padding: 0 16px; height: 50px; border-bottom: 2px solid transparent; }
QTabWidget[role="compact"] QTabBar::tab, QTabBar[role="compact"]::tab { height: 32px; padding: 0 10px; }
QTabBar::tab:selected { color: $text; border-color: $accent; }
QTabBar::tab:focus { color: $link; }
QProgressBar { background: $hover; border: 0; border-radius: 3px; min-height: 6px; max-height: 6px; }
QProgressBar::chunk { background: $accent; border-radius: 3px; }
QSplitter::handle { background: $line; }
QMenu { background: $card; border: 1px solid $line; padding: 4px; }
QMenu::item { padding: 6px 18px; border-radius: 4px; }
QMenu::item:disabled { color: $muted; }
QMenu::item:selected { background: $hover; color: $text; }
QScrollBar { background: transparent; }
QScrollBar:vertical { width: 10px; }
QScrollBar:horizontal { height: 10px; }
QScrollBar::handle { background: $line; border-radius: 3px; margin: 2px; min-height: 28px; min-width: 6px; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: transparent; }
""")

_DOCUMENT_STYLE = Template("""
p, li { line-height: 130%; }
p { margin: 0 0 8px 0; }
h1, h2, h3, h4, h5, h6 { font-size: large; margin: 10px 0 6px 0; }
a { color: $link; text-decoration: none; }
blockquote { margin: 0 0 0 12px; }
pre { white-space: pre-wrap; margin: 0; }
pre, code { font-family: monospace; }
table { border-collapse: collapse; margin-bottom: 8px; }
th, td { border: 1px solid $line; padding: 5px 8px; }
.unbroken { white-space: pre; }
th, td.code { background: $panel; }
.support { background: $highlight; }
.found, .added { background: $tint; text-decoration: underline; }
.removed { background: $wrong; text-decoration: line-through; }
.not-confirmed, .disputed { background: $caution; }
.contradicted { background: $wrong; }
.remark, a.not-confirmed-tag, a.disputed-tag { color: $muted; font-size: small; }
a.contradicted-tag { color: $danger; font-size: small; }
""")


def colours() -> Colours:
    """Those of the theme in force."""
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


def document_style() -> str:
    """For rich text."""
    return _DOCUMENT_STYLE.substitute(asdict(colours()))


def follow_system(app: QApplication) -> None:
    app.setStyle("Fusion")
    font = QFont(app.font())
    font.setPointSizeF(max(font.pointSizeF(), 10))
    if font.family() in ("Sans Serif", "DejaVu Sans"):  # No desktop has chosen one.
        font.setFamilies(["Inter", "Noto Sans", "Cantarell", "Ubuntu", font.family()])
    app.setFont(font)

    def refresh() -> None:
        apply(app, DARK if app.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT)

    app.styleHints().colorSchemeChanged.connect(refresh)
    refresh()


def apply(app: QApplication, theme: Colours) -> None:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.card), QColor(theme.page))
    for roles, colour in (
        ((role.Base,), theme.card),
        ((role.WindowText, role.Text, role.ButtonText), theme.text),
        ((role.PlaceholderText,), theme.muted),
        ((role.Highlight, role.Accent), ACCENT),
        ((role.HighlightedText,), ON_ACCENT),
        ((role.Link,), theme.link),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    app.setPalette(palette)
    extras = {"accent": ACCENT, "on_accent": ON_ACCENT, "icons": (RESOURCES / "icons").as_posix()}
    app.setStyleSheet(_STYLE.substitute(asdict(theme) | extras, title=round(app.font().pointSizeF() * 1.6)))

"""The widgets' palette and style sheet."""

from PySide6.QtGui import QColor, QPalette

from gdstudio.common.paths import RESOURCES
from gdstudio.plotting.look import Look, shade


def palette(look: Look) -> QPalette:
    theme = look.theme
    role = QPalette.ColorRole
    result = QPalette(QColor(theme.panel), QColor(theme.panel))
    colors = {
        theme.ink: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        theme.paper: (role.Base, role.ToolTipBase, role.HighlightedText),
        theme.panel: (role.AlternateBase,),
        theme.accent: (role.Highlight, role.Link, role.Accent),
    }
    for color, roles in colors.items():
        for each in roles:
            result.setColor(each, QColor(color))
    for each in colors[theme.ink]:
        result.setColor(QPalette.ColorGroup.Disabled, each, shade(theme.muted, 0.7))
    result.setColor(role.PlaceholderText, shade(theme.muted, 0.65))
    return result


def style_sheet(look: Look) -> str:
    t = look.theme
    icons = (RESOURCES / "icons").as_posix()
    knob = look.px(8)
    tint = shade(t.accent, 0.15).name(QColor.NameFormat.HexArgb)
    faint = shade(t.muted, 0.45).name(QColor.NameFormat.HexArgb)
    larger_type = f"* {{ font-size: {look.px(13)}px; }}" if look.scale != 1 else ""
    return f"""
    {larger_type}
    QMenuBar {{ background: {t.panel}; border-bottom: 1px solid {t.border}; }}
    QMenuBar::item:selected {{ background: {tint}; color: {t.ink}; }}
    #strip, #board, #stage, #page {{ background: {t.paper}; }}
    #strip {{ border-bottom: 1px solid {t.border}; }}
    QFrame[role="side"] {{ background: {t.paper}; border-right: 1px solid {t.border}; }}
    QFrame[role="answer"] {{ border: none; border-left: 3px solid {t.accent}; }}
    #experiment {{ background: {tint}; border-radius: 6px; }}
    #transport, #tray {{ background: {t.panel}; border-top: 1px solid {t.border}; }}
    #banner {{ background: {t.paper}; border: 2px solid {t.accent}; border-radius: 8px; }}
    QDialogButtonBox QPushButton {{ qproperty-icon: none; }}
    QSplitter::handle {{ background: {t.border}; }}
    QScrollArea {{ border: none; }}
    WordsView {{ border: none; background: {t.paper}; }}
    QLabel[role="title"] {{ font-size: {look.px(17)}px; font-weight: 600; }}
    QLabel[role="lesson"] {{ font-size: {look.px(14)}px; color: {t.muted}; }}
    QLabel[role="banner"] {{ font-size: {look.px(24)}px; font-weight: 600; }}
    QLabel[role="heading"] {{ font-weight: 600; padding-top: 6px; }}
    QLabel[role="note"] {{ color: {t.muted}; font-size: {look.px(12)}px; }}
    QLabel[role="fault"] {{ color: {t.danger}; font-size: {look.px(12)}px; }}
    QLineEdit, QComboBox, QPlainTextEdit, QListWidget, QPushButton {{
        background: {t.paper}; border: 1px solid {t.border}; border-radius: 5px; padding: 3px 4px; }}
    QListWidget {{ padding: 2px; outline: none; }}
    QListWidget::item {{ height: 24px; border-radius: 4px; }}
    QListWidget::item:selected {{ background: {tint}; color: {t.ink}; }}
    QListWidget QLineEdit {{ padding: 0; }}
    QListWidget::indicator, QCheckBox::indicator {{
        width: 13px; height: 13px; background: {t.paper}; border: 1px solid {t.muted}; border-radius: 3px; }}
    QListWidget::indicator:checked, QCheckBox::indicator:checked {{ image: url("{icons}/tick.svg"); }}
    QComboBox {{ combobox-popup: 0; padding-left: 6px; }}
    QComboBox::drop-down {{ border: none; width: {look.px(18)}px; }}
    QComboBox::down-arrow {{ image: url("{icons}/drop-down.svg"); width: {look.px(13)}px; height: {look.px(13)}px; }}
    QPushButton {{ padding: {look.px(4)}px {look.px(12)}px; }}
    QPushButton[role="link"] {{ background: none; border-color: transparent; color: {t.accent};
        font-size: {look.px(12)}px; padding: 1px 4px; }}
    QPushButton[role="link"]:hover, QPushButton[role="link"]:focus {{ background: {tint}; }}
    QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: {look.px(3)}px; }}
    QToolButton[role="tool"] {{ padding: {look.px(6)}px; }}
    QToolButton[role="tool"]:checked {{ border-color: {t.accent}; }}
    QToolButton::menu-indicator {{ image: none; }}
    QToolButton:hover, QToolButton:checked, QPushButton:hover {{ background: {tint}; }}
    QToolButton[role="segment"] {{ color: {t.muted}; font-size: {look.px(12)}px; padding: {look.px(2)}px 0; }}
    QToolButton[role="segment"]:checked {{ color: {t.ink}; border-color: {faint}; }}
    QToolButton[role="segment"]:focus {{ border-color: {t.accent}; }}
    QPushButton#onward, QPushButton#continue {{ font-size: {look.px(15)}px; padding: {look.px(8)}px {look.px(16)}px; }}
    QPushButton[role="primary"], QPushButton#reveal, QToolButton#play {{
        background: {t.accent}; border-color: {t.accent}; color: {t.paper}; }}
    QToolButton#play {{ border-radius: {look.px(15)}px; padding: {look.px(5)}px; }}
    QLineEdit:focus, QComboBox:focus, QPlainTextEdit:focus, QListWidget:focus, QPushButton:focus,
    QToolButton:focus, QCheckBox::indicator:focus {{ border: 1px solid {t.accent}; }}
    QPushButton#reveal:focus, QToolButton#play:focus {{ border-color: {t.ink}; }}
    QPushButton[role="primary"]:focus {{ border: 2px solid {t.ink}; }}
    QTabWidget::pane {{ border: none; }}
    QTabBar::tab {{ padding: {look.px(6)}px {look.px(7)}px; color: {t.muted}; border-bottom: 2px solid transparent; }}
    QTabBar::tab:selected {{ color: {t.ink}; border-bottom-color: {t.accent}; }}
    QTabBar::tab:disabled {{ color: {faint}; }}
    QTabBar::tab:hover, QTabBar::tab:focus {{ background: {tint}; }}
    QSlider {{ min-height: {2 * knob + 4}px; }}
    QSlider::groove:horizontal {{ height: 4px; background: {t.border}; border-radius: 2px; }}
    QSlider::sub-page:horizontal {{ background: {t.accent}; border-radius: 2px; }}
    QSlider::handle:horizontal {{ width: {2 * knob - 4}px; margin: {2 - knob}px 0; border-radius: {knob}px;
        background: {t.paper}; border: 2px solid {t.accent}; }}
    QSlider::handle:horizontal:focus, QSlider::handle:horizontal:pressed {{ background: {t.accent}; }}
    QScrollBar:vertical {{ width: 10px; background: transparent; margin: 2px; }}
    QScrollBar::handle:vertical {{ background: {t.border}; border-radius: 3px; min-height: 24px; }}
    QScrollBar::handle:vertical:focus {{ background: {t.accent}; }}
    QScrollBar::add-line:vertical, QScrollBar::sub-line:vertical {{ height: 0; }}
    QScrollBar::add-page:vertical, QScrollBar::sub-page:vertical {{ background: none; }}
    QProgressBar {{ border: none; background: {t.grid}; border-radius: 3px; max-height: 6px; }}
    QProgressBar::chunk {{ background: {t.accent}; border-radius: 3px; }}
    """

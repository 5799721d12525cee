"""The app's icon in the bitmap formats that the three systems ask for."""

from pathlib import Path

from PIL import Image
from project import ICON
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

_SIZE = 1024


def write_icons(folder: Path) -> None:
    """Write app.png, app.ico, app.icns, and the side picture of the Windows installer."""
    canvas = QImage(_SIZE, _SIZE, QImage.Format.Format_RGBA8888)
    canvas.fill(0)
    with QPainter(canvas) as painter:
        QSvgRenderer(str(ICON)).render(painter)
    picture = Image.frombytes("RGBA", (_SIZE, _SIZE), bytes(canvas.constBits()))
    picture.resize((256, 256), Image.Resampling.LANCZOS).save(folder / "app.png")
    picture.save(folder / "app.ico", bitmap_format="bmp")
    picture.save(folder / "app.icns")

    side = Image.new("RGB", (328, 628), "#dcecf8")  # twice NSIS's size, for dense screens
    badge = picture.resize((264, 264), Image.Resampling.LANCZOS)
    side.paste(badge, (32, 48), badge)
    side.save(folder / "side.bmp")

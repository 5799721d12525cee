"""A user's picture file, made fit for a lesson: upright, small, and without the camera's notes of time and place."""

import io
from pathlib import Path

from PIL import Image, ImageOps

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.lesson.limits import (
    MAX_DRAWING_PIXELS,
    MAX_PHOTO_PIXELS,
    MAX_PICTURE_BYTES,
    MAX_PICTURE_FILE_BYTES,
    MAX_PICTURE_SIDE,
)
from gdstudio.lesson.picture import Picture, opened_image

_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF")
_PHOTO_FORMATS = ("JPEG", "MPO")
_QUALITIES = (88, 75)
_SHRINKING = 0.8


def read_picture(path: Path) -> Picture:
    try:
        return fitted_picture(_read_bytes(path))
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None


def _read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_PICTURE_FILE_BYTES:
            raise InputError(
                _("A picture's file can have at most {limit} MB.").format(limit=MAX_PICTURE_FILE_BYTES >> 20)
            )
        if not path.is_file():
            raise InputError(_("This is not a file."))
        return path.read_bytes()
    except OSError as error:
        raise InputError(_("The file cannot be read: {cause}").format(cause=error.strerror)) from None


def fitted_picture(data: bytes) -> Picture:
    with opened_image(data, _FORMATS) as image:
        is_photo = image.format in _PHOTO_FORMATS
        most = MAX_PHOTO_PIXELS if is_photo else MAX_DRAWING_PIXELS
        if image.width * image.height > most:
            raise InputError(
                _("A picture of this kind can have at most {limit} megapixels.").format(limit=most // 10**6)
            )
        share = MAX_PICTURE_SIDE / max(image.size)
        # A JPEG can be decoded at a half, a quarter or an eighth of its size.
        image.draft(None, (max(1, int(share * image.width)), max(1, int(share * image.height))))
        flat = _on_white(ImageOps.exif_transpose(image))
    flat.thumbnail((MAX_PICTURE_SIDE, MAX_PICTURE_SIDE), Image.Resampling.LANCZOS)
    return Picture.of(_small_enough(flat, is_photo=is_photo))


def _on_white(image: Image.Image) -> Image.Image:
    """Black lines on clear ground would vanish in the dark theme."""
    if image.mode.startswith("I"):  # 16 bits of grey, which converting would clip
        image = image.convert("I").point(lambda value: value / 257)
    flat = Image.new("RGB", image.size, "white")
    clear = image.convert("RGBA")
    flat.paste(clear, mask=clear)
    return flat


def _small_enough(image: Image.Image, *, is_photo: bool) -> bytes:
    """A drawing stays exact if it can."""
    if not is_photo and len(data := _encoded(image, "PNG")) <= MAX_PICTURE_BYTES:
        return data
    while True:
        for quality in _QUALITIES:
            if len(data := _encoded(image, "JPEG", quality=quality)) <= MAX_PICTURE_BYTES:
                return data
        image = ImageOps.scale(image, _SHRINKING, Image.Resampling.LANCZOS)


def _encoded(image: Image.Image, kind: str, **options: int) -> bytes:
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()

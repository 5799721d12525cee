"""A slide's picture, which the lesson file holds as a data address."""

import base64
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated

from pydantic import PlainSerializer, PlainValidator

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.lesson.limits import MAX_PICTURE_BYTES, MAX_PICTURE_SIDE

if TYPE_CHECKING:
    from PIL.Image import Image

# Of the files that a picture can be taken from.
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff")
_HELD_FORMATS = ("PNG", "JPEG")
_HEADING = re.compile(r"\s*data:image/(png|jpeg);base64,")
# A decoder goes over the whole picture for each scan of a progressive JPEG. A camera's has about ten.
_START_OF_SCAN = b"\xff\xda"
_MOST_SCANS = 64


@contextmanager
def opened_image(data: bytes, formats: Sequence[str]) -> Iterator["Image"]:
    """Only its heading has been read, so that the caller can refuse its size before any pixel is decoded."""
    from PIL import Image, UnidentifiedImageError

    Image.MAX_IMAGE_PIXELS = None  # its limit would refuse a phone's largest photos
    try:
        with Image.open(io.BytesIO(data), formats=list(formats)) as image:
            scans = data.count(_START_OF_SCAN) if image.info.get("progressive") else 1
            if scans > _MOST_SCANS:
                raise OSError
            yield image
    except InputError:
        raise
    except UnidentifiedImageError:
        raise InputError(
            _("This is not a picture of a known kind: {kinds}.").format(kinds=", ".join(formats))
        ) from None
    except Exception:  # the library's decoders raise errors of many types
        raise InputError(_("The picture is damaged.")) from None


@dataclass(frozen=True)
class Picture:
    """A checked PNG or JPEG file."""

    data: bytes = field(repr=False)
    kind: str
    width: int
    height: int

    @classmethod
    def of(cls, data: bytes) -> "Picture":
        if len(data) > MAX_PICTURE_BYTES:
            raise InputError(_("A picture can have at most {limit} kB.").format(limit=MAX_PICTURE_BYTES // 1000))
        with opened_image(data, _HELD_FORMATS) as image:
            width, height = image.size
            if max(width, height) > MAX_PICTURE_SIDE:
                cause = _("A picture can have at most {limit} pixels on a side, and this one has {width} × {height}.")
                raise InputError(cause.format(limit=MAX_PICTURE_SIDE, width=width, height=height))
            if image.format == "PNG":
                image.verify()
                return cls(data, "png", width, height)
            image.draft(None, (1, 1))  # the quickest way through all of a JPEG
            image.load()
            return cls(data, "jpeg", width, height)

    def written(self) -> str:
        return f"data:image/{self.kind};base64,{base64.b64encode(self.data).decode()}"


def _picture(value: object) -> Picture:
    if isinstance(value, Picture):
        return value
    heading = _HEADING.match(value) if isinstance(value, str) else None
    if heading is None:
        raise InputError(_("Choose the picture in the window, which writes it here as “data:image/png;base64,…”."))
    try:
        data = base64.b64decode(heading.string[heading.end() :])
    except ValueError:
        raise InputError(_("The picture is damaged.")) from None
    return Picture.of(data)


HeldPicture = Annotated[Picture, PlainValidator(_picture), PlainSerializer(Picture.written)]

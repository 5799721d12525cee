"""Frames as video encoders take them: BT.709 in the limited range, with one colour for each block of 2 × 2 pixels."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from gdstudio.export.request import Size

# Rows follow a pixel's bytes: blue, green, red and alpha.
_BLUE, _GREEN, _RED, __ = np.eye(4) / 255
_LUMA = 0.0722 * _BLUE + 0.7152 * _GREEN + 0.2126 * _RED
_CHROMA = np.column_stack([(_BLUE - _LUMA) / 1.8556, (_RED - _LUMA) / 1.5748])
# From a block's 16 bytes to its four lumas and its two mean chromas. The halves make truncation round.
_MATRIX = np.hstack([219 * np.kron(np.eye(4), _LUMA[:, None]), 224 / 4 * np.tile(_CHROMA, (4, 1))]).astype(np.float32)
_OFFSETS = np.array([16.5] * 4 + [128.5] * 2, np.float32)


class YuvFrame:
    """Little of a film changes from frame to frame, and only that is converted. ffmpeg would convert it all."""

    def __init__(self, size: Size) -> None:
        self.size = width, height = size[0] + size[0] % 2, size[1] + size[1] % 2
        self.planes = np.zeros(width * height * 3 // 2, np.uint8)
        self._luma_pairs = self.planes[: width * height].view(np.uint16)
        self._chromas = self.planes[width * height :].reshape(2, -1)
        # No opaque pixel is zero, so all of the first frame counts as changed.
        self._pairs = np.zeros((height, width // 2), np.uint64)

    def _pixel_pairs(self, image: QImage) -> NDArray[np.uint64]:
        pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), image.width())
        if pixels.shape[::-1] != self.size:
            pixels = np.pad(pixels, [(0, side % 2) for side in pixels.shape], "edge")
        return pixels.view(np.uint64)

    def show(self, image: QImage) -> None:
        pairs = self._pixel_pairs(image)
        changed = pairs != self._pairs
        blocks = np.flatnonzero(changed[0::2] | changed[1::2])
        across = pairs.shape[1]
        upper = blocks + blocks // across * across
        # [block, row]: where its two pairs of pixels lie.
        places = np.column_stack([upper, upper + across])
        colours = pairs.take(places)
        self._pairs.put(places, colours)
        values = (colours.view(np.uint8).astype(np.float32) @ _MATRIX + _OFFSETS).astype(np.uint8)
        self._luma_pairs.put(places, values.view(np.uint16)[:, :2])
        self._chromas[:, blocks] = values[:, 4:].T

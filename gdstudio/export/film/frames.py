"""The frames of a race, one at a time. Ink accumulates, so a frame costs only what is new in it."""

import math
from collections.abc import Iterator

from PySide6.QtGui import QImage

from gdstudio.export.pictures.sheet import Sheet
from gdstudio.export.request import Shot, Size

# Seconds.
_OPENING = 0.6
_CLOSING = 2.0
_SHORTEST = 0.5
_LONGEST = 60.0


class Film:
    """A sheet played from the first step to the last."""

    def __init__(self, shot: Shot, size: Size) -> None:
        self.sheet = Sheet(shot, size, counter=True)
        # From the first step to the last.
        self.seconds = min(max(shot.last_step / shot.scene.steps_per_second, _SHORTEST), _LONGEST)

    def frames(self, moves: int) -> Iterator[tuple[QImage, float]]:
        """Step 0, then `moves` more frames, each with the seconds to pause on it. The sheet must be prepared."""
        sheet = self.sheet
        last = sheet.shot.last_step
        ink = sheet.inked_image(0)
        ruled = sheet.ruled_image(ink)
        inked = 0
        for index in range(moves):
            position = last * index / moves
            step = math.floor(position)
            if step > inked:
                sheet.add_ink(ink, ruled, inked, step)
                inked = step
            # Markers glide between steps only where a step lasts longer than a frame.
            frame = sheet.marked_image(ruled, position if moves > last else step)
            yield frame, 0 if index else _OPENING
        yield sheet.image(last), _CLOSING

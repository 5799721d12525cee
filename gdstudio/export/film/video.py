"""MP4 and WebM, through the user's own ffmpeg."""

import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import IO

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.common.programs import find_program
from gdstudio.export.film.frames import Film
from gdstudio.export.film.yuv import YuvFrame
from gdstudio.export.request import Shot, Size
from gdstudio.work.progress import Progress, Work, stage

_FRAMES_PER_SECOND = 30
_WEBM = "-f webm -crf 24 -b:v 0 -deadline realtime -cpu-used 6"
_MP4 = "-f mp4 -movflags +faststart"
# The best first. Left to itself, an ffmpeg without x264 would write MPEG-4 Part 2, which browsers do not play.
_H264_ENCODERS = {
    # The ground stands still, so it keeps the fine grain of its key frame, and a search for motion would find little.
    "libx264": "-preset ultrafast -qp 26 -i_qfactor 0.3",
    "libopenh264": "-b:v {bit_rate}",
    "h264_videotoolbox": "-b:v {bit_rate} -allow_sw 1",
    "h264_mf": "-b:v {bit_rate}",
}
_BITS_PER_PIXEL = 0.2
_NO_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)
# What slide programs and browsers play: 4:2:0, and a stated colour space.
_COLOUR = "-pix_fmt yuv420p -color_range tv -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1"


def find_ffmpeg() -> str:
    if program := find_program("ffmpeg"):
        return program
    raise InputError(_("MP4 and WebM need the program ffmpeg, which is not on the PATH. Install it, or export a GIF."))


def _failure(log: bytes, status: int) -> InputError:
    cause = log[:400].decode(errors="replace").strip() or status
    return InputError(_("ffmpeg could not write the video: {cause}").format(cause=cause))


def _mp4_options(ffmpeg: str, size: Size) -> str:
    command = [ffmpeg, "-v", "error", "-encoders"]
    listing = subprocess.run(command, input=b"", capture_output=True, creationflags=_NO_CONSOLE)
    if listing.returncode:
        raise _failure(listing.stderr, listing.returncode)
    offered = listing.stdout.decode(errors="replace").split()
    bit_rate = round(size[0] * size[1] * _FRAMES_PER_SECOND * _BITS_PER_PIXEL)
    for encoder, quality in _H264_ENCODERS.items():
        if encoder in offered:
            return f"{_MP4} -c:v {encoder} {quality.format(bit_rate=bit_rate)}"
    raise InputError(_("This ffmpeg has no H.264 encoder, which MP4 needs. Export a WebM or a GIF."))


def write_video(shot: Shot, size: Size, path: Path) -> Work[None]:
    film = Film(shot, size)
    ffmpeg = find_ffmpeg()
    encoding = _mp4_options(ffmpeg, size) if path.suffix.lower() == ".mp4" else _WEBM
    yuv = YuvFrame(size)
    width, height = yuv.size
    command = [
        ffmpeg,
        *f"-v error -y -f rawvideo {_COLOUR} -s {width}x{height} -r {_FRAMES_PER_SECOND} -i pipe:0".split(),
        *f"{_COLOUR} {encoding}".split(),
        f"file:{path}",  # whatever its name, never an option or an address
    ]
    yield from stage(film.sheet.preparing(), 0, 0.1)
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=log, stderr=log, creationflags=_NO_CONSOLE)
        assert process.stdin
        try:
            # If ffmpeg stops reading, its status and its log say why.
            with suppress(OSError), process.stdin:
                yield from stage(_feed(film, yuv, process.stdin), 0.1, 0.98)
            while process.poll() is None:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.05)
                yield Progress(0.98)
        finally:
            process.kill()
            process.wait()
        if process.returncode:
            log.seek(0)
            raise _failure(log.read(), process.returncode)


def _feed(film: Film, yuv: YuvFrame, pipe: IO[bytes]) -> Work[None]:
    moves = round(film.seconds * _FRAMES_PER_SECOND)
    # The pipe holds far less than a frame, so a thread waits on it while the next frame is drawn.
    with ThreadPoolExecutor(1) as feeder:
        written = feeder.submit(pipe.write, b"")
        for index, (frame, pause) in enumerate(film.frames(moves)):
            yuv.show(frame)
            planes = yuv.planes.tobytes()
            for __ in range(1 + round(_FRAMES_PER_SECOND * pause)):
                written.result()
                written = feeder.submit(pipe.write, planes)
                yield Progress(index / moves)
        written.result()

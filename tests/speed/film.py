"""A minute of MP4 at 1920 × 1080, beside the plain way: each frame handed whole to ffmpeg, at a visually lossless rate.

Both films are then decoded, and compared with the frames that were drawn. A number as argument sets the seconds.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from gdstudio.export.film.frames import Film
from gdstudio.export.headless import ensure_application
from gdstudio.export.request import Shot
from gdstudio.export.writing import exporting
from tests.speed.workloads import noisy_valley

SPEED_GOAL = 2
WIDTH, HEIGHT = SIZE = 1920, 1080
RAW = f"-f rawvideo -pix_fmt bgr0 -s {WIDTH}x{HEIGHT}"
PLAIN = "-vf scale=out_color_matrix=bt709 -pix_fmt yuv420p -colorspace bt709 -crf 18 -preset veryfast"
COMPARED_EVERY = 47  # frames
PATCH = 40  # pixels


def frames(shot):
    film = Film(shot, SIZE)
    list(film.sheet.preparing())
    for frame, pause in film.frames(round(30 * film.seconds)):
        yield from [frame] * (1 + round(30 * pause))


def write_ours(shot, path):
    list(exporting(shot, path))


def write_plainly(shot, path):
    command = f"ffmpeg -v error {RAW} -r 30 -i - {PLAIN}".split()
    with subprocess.Popen([*command, path], stdin=subprocess.PIPE) as ffmpeg:
        for frame in frames(shot):
            ffmpeg.stdin.write(frame.constBits())


def seconds_so_far():
    """By the clock, and of processor time, ffmpeg's included."""
    return np.array([time.perf_counter(), sum(os.times()[:4])])


def decibels(drawn, path):
    """The peak signal-to-noise ratio of the whole film, and of its worst patch."""
    options = rf"-vf select=not(mod(n\,{COMPARED_EVERY})) -vsync 0 -sws_flags accurate_rnd+full_chroma_int {RAW} -"
    decoded = subprocess.check_output(["ffmpeg", "-v", "error", "-i", path, *options.split()])
    errors = []
    for true, seen in zip(drawn, np.frombuffer(decoded, np.uint8).reshape(len(drawn), -1), strict=True):
        squares = np.square(true.astype(np.float32) - seen).reshape(HEIGHT // PATCH, PATCH, WIDTH // PATCH, PATCH, 4)
        errors.append(squares[..., :3].mean(axis=(1, 3, 4)))
    return 10 * np.log10(255**2 / np.array([np.mean(errors), np.max(errors)]))


def main(seconds=60):
    ensure_application()
    shot = Shot(noisy_valley(8, 60 * seconds))
    drawn = [np.array(frame.constBits()) for index, frame in enumerate(frames(shot)) if not index % COMPARED_EVERY]
    print(f"{'':8}{'seconds':>9}{'CPU':>7}{'MB':>7}{'dB':>7}{'worst':>7}")
    results = []
    with tempfile.TemporaryDirectory() as folder:
        for name, write in (("studio", write_ours), ("plain", write_plainly)):
            path = Path(folder, f"{name}.mp4")
            began = seconds_so_far()
            write(shot, path)
            clock, processor = seconds_so_far() - began
            whole, worst = decibels(drawn, path)
            print(f"{name:8}{clock:9.1f}{processor:7.1f}{path.stat().st_size / 1e6:7.1f}{whole:7.1f}{worst:7.1f}")
            results.append((clock, whole))
    (ours, our_quality), (theirs, their_quality) = results
    print(f"{theirs / ours:.1f}× as fast (goal {SPEED_GOAL}×, with no more error)")
    return theirs / ours >= SPEED_GOAL and our_quality >= their_quality


if __name__ == "__main__":
    sys.exit(0 if main(*map(int, sys.argv[1:])) else "A goal was missed.")

"""Writing an export, and reading it back with programs other than Qt."""

import io
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image

from gdstudio.export.writing import exporting
from gdstudio.work.progress import finish


def written(request, path):
    return finish(exporting(request, path))


def output(program, *arguments):
    # Git for Windows brings a pdftotext that is not Poppler's, and prints other text.
    if not shutil.which("pdftoppm" if program == "pdftotext" else program):
        pytest.skip(f"{program} is not installed")
    return subprocess.run([program, *map(str, arguments)], capture_output=True, check=True).stdout


def rendered(path):
    """[row, column, red-green-blue]"""
    readers = {".svg": ("rsvg-convert",), ".pdf": ("pdftoppm", "-r", 96, "-png", "-singlefile")}
    content = output(*readers[path.suffix], path) if path.suffix in readers else path.read_bytes()
    return np.asarray(Image.open(io.BytesIO(content)).convert("RGB"), int)


def pdf_text(path):
    return " ".join(output("pdftotext", path, "-").decode().split())


def mismatch(a, b):
    """The share of pixels that differ clearly, once differences in smoothing are averaged out."""
    assert a.shape == b.shape
    a, b = (np.asarray(Image.fromarray(each.astype(np.uint8)).reduce(4), int) for each in (a, b))
    return (np.abs(a - b).max(axis=2) > 48).mean()


def count(picture, colour):
    return int((picture == tuple(bytes.fromhex(colour[1:]))).all(axis=2).sum())

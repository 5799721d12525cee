"""Slides in files, commands and exports, and the pictures that they hold."""

import base64
import io
import pickle
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from gdstudio import api
from gdstudio.common.errors import InputError
from gdstudio.lesson.editing.scene_edits import add_slide, insert_from
from gdstudio.lesson.files.picture_files import read_picture
from gdstudio.lesson.files.reading import lesson_text, parse_lesson
from gdstudio.lesson.library import lesson_names
from gdstudio.lesson.limits import MAX_PICTURE_BYTES, MAX_PICTURE_SIDE

RACE = """
[[scene]]
start = [1.0]
steps = 5
problem = { formula = "x^2", parameters = ["x"] }
[[scene.run]]
rate = 0.1
"""
LESSON = f"""format = 2
title = "Mine"

# the opening
[[scene]]
title = {{ en = "Welcome", es = "Hola" }}
notes = 'We step by $-\\eta g$.'
{RACE}"""


def encoded(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def with_picture(data):
    return f'[[scene]]\npicture = "data:image/png;base64,{base64.b64encode(data).decode()}"\n'


def claiming(width, height):
    """A small PNG whose heading claims that size."""
    data = encoded(Image.new("1", (8, 8)))
    heading = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + heading + struct.pack(">I", zlib.crc32(heading)) + data[33:]


def taken(tmp_path, data):
    path = tmp_path / "chosen"
    path.write_bytes(data)
    picture = read_picture(path)
    return Image.open(io.BytesIO(picture.data)), picture


def test_a_scene_without_a_race_is_a_slide_and_is_saved_as_typed():
    lesson = parse_lesson(LESSON)
    assert [scene.is_slide for scene in lesson.scene] == [True, False]
    assert lesson_text(lesson) == LESSON
    assert pickle.loads(pickle.dumps(lesson)) == lesson


def test_a_new_slide_is_saved_with_its_picture_and_no_race(tmp_path):
    lesson, place = add_slide(parse_lesson(LESSON), 1)
    __, picture = taken(tmp_path, encoded(Image.new("RGB", (30, 20), "red")))
    slide = lesson.scene[place].but(picture=picture, caption="Red")
    lesson = lesson.but(scene=[*lesson.scene[:place], slide])
    text = lesson_text(lesson)
    assert parse_lesson(text) == lesson
    assert text.count("rate") == text.count("formula") == 1


def test_a_large_picture_keeps_its_line_and_can_be_replaced(tmp_path):
    specks = np.random.RandomState(0).randint(256, size=(2, 90, 90, 3), dtype=np.uint8)
    first, second = (encoded(Image.fromarray(each)) for each in specks)
    text = f"format = 2\n{with_picture(first).rstrip()}  # specks\n{with_picture(second)}"
    lesson = parse_lesson(text)
    assert [slide.picture.data for slide in lesson.scene] == [first, second]
    assert lesson_text(lesson) == text
    edited = lesson.but(scene=[lesson.scene[0].but(picture=lesson.scene[1].picture)])
    assert lesson_text(edited) == f"format = 2\n{with_picture(second).rstrip()}  # specks\n"


def test_too_many_slides_are_refused_by_their_number():
    with pytest.raises(InputError, match="at most 200"):
        parse_lesson('[[scene]]\ncaption = "A slide"\n' * 201)


def test_a_slide_has_nothing_to_run_or_to_edit_of_a_race():
    slide = parse_lesson(LESSON).scene[0]
    for attempt in (lambda: api.run(slide), lambda: api.predict(slide, [0], [0]), lambda: slide.but(steps=3)):
        with pytest.raises(InputError, match="nothing to run"):
            attempt()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[[scene]]\nsteps = 3", "problem: It is missing"),
        ("[[scene]]\npictur = ''", "Did you mean “picture”"),
        ("[[scene]]\npicture = 'photo.jpg'", "scene 1, picture: Choose the picture in the window"),
        ("[[scene]]\npicture = 'data:image/png;base64,ñ'", "damaged"),
        ("[[scene]]\ntask = { kind = 'number', value = 'loss' }", "only be a choice"),
        (RACE.replace("steps", "caption = 'a'\nsteps"), "Only a slide"),
        (with_picture(claiming(60_000, 60_000)), "at most 2048 pixels on a side, and this one has 60000"),
        (with_picture(bytes(MAX_PICTURE_BYTES + 1)), "at most 900 kB"),
        (with_picture(encoded(Image.new("RGB", (9, 9)), "TIFF")), "not a picture of a known kind"),
        (with_picture(encoded(Image.effect_noise((99, 99), 50))[:-900]), "damaged"),
        (with_picture(encoded(Image.effect_noise((99, 99), 50), "JPEG")[:-900]), "damaged"),
    ],
    ids=range(11),
)
def test_a_bad_slide_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_lesson(text)


def test_a_phones_photo_is_turned_upright_and_scaled_down_and_forgets_its_place(tmp_path):
    pixels = np.random.default_rng(0).integers(0, 120, (3000, 4000, 3), np.uint8)
    pixels[:, :1000, 0] += 130
    record = Image.Exif()
    record[0x0112] = 6  # the left edge is the top
    record[0x010F] = "Phonemaker"
    image, picture = taken(tmp_path, encoded(Image.fromarray(pixels), "JPEG", exif=record))
    assert picture.height <= MAX_PICTURE_SIDE
    assert picture.width / picture.height == pytest.approx(0.75, abs=0.001)
    assert len(picture.data) <= MAX_PICTURE_BYTES
    red = np.array(image)[..., 0]
    assert red[: picture.height // 5].mean() > 170 > 80 > red[picture.height // 3 :].mean()
    assert b"Phonemaker" not in picture.data


def test_a_drawing_stays_exact_on_white(tmp_path):
    drawing = Image.new("RGBA", (40, 30))
    drawing.putpixel((3, 4), (1, 2, 3, 255))
    image, __ = taken(tmp_path, encoded(drawing))
    assert (image.size, image.getpixel((3, 4)), image.getpixel((0, 0))) == ((40, 30), (1, 2, 3), (255, 255, 255))


def test_sixteen_bits_of_grey_keep_their_shade(tmp_path):
    image, __ = taken(tmp_path, encoded(Image.fromarray(np.full((4, 4), 257 * 100, np.uint16))))
    assert image.getpixel((0, 0)) == (100, 100, 100)


def test_a_chosen_file_that_would_fill_the_memory_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"chosen: .* at most 50 megapixels"):
        taken(tmp_path, claiming(60_000, 60_000))


@pytest.mark.parametrize("name", lesson_names())
def test_built_in_scenes_stay_themselves_in_another_lesson(name):
    source = api.load(name)
    lesson, first = insert_from(parse_lesson(LESSON), 0, source, range(len(source.scene)))
    assert first == 1
    assert parse_lesson(lesson_text(lesson)).scene[1:-1] == source.scene


def fitting(title, hours, more=""):
    return f"""title = "{title}"
[[scene]]
start = [0.0]
steps = 5
problem = {{ model = "w*x", parameters = ["w"], loss = "mse", x = "hours", y = "score" }}
[[scene.run]]
rate = 0.01
{more}
[lists]
hours = {hours}
score = [2, 4, 7]
"""


def test_an_inserted_scene_keeps_what_it_had_from_its_lesson():
    """Its title, its lists, whose names are taken here, and the warm-up of format 1."""
    source = parse_lesson(fitting("Old", [1, 2, 3], 'schedule = { kind = "cosine", warmup = 3 }'))
    own = parse_lesson("format = 2\n" + fitting("New", [5, 6, 9]))
    saved = parse_lesson(lesson_text(insert_from(own, 0, source, [0])[0]))
    assert saved.scene[0] == own.scene[0]
    assert str(saved.scene[1].title) == "Old"
    assert api.run(saved.scene[1])[0].losses.tolist() == api.run(source.scene[0])[0].losses.tolist()

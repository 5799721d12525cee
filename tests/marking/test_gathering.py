import codecs
import os
import struct
import zipfile

import pytest

from gdstudio.analysis.marking.marking import marking
from gdstudio.common.errors import InputError
from gdstudio.work.progress import finish
from tests.marking.classroom import FULL_MARKS, LESSON, TEXT, folder_of, hand_in, marked, refusals, totals, zipped

COURSE_SITE = {
    "Ann Lee_1001_assignsubmission_file_/ann.gdanswers": hand_in("ann"),
    "Bob Ray_1002_assignsubmission_file_/bob (1).GDANSWERS": codecs.BOM_UTF8 + hand_in("bob").replace(b"\n", b"\r\n"),
    "Bob Ray_1002_assignsubmission_onlinetext_/onlinetext.html": b"<p>Done!</p>",
    "kimcy_LATE_77_8812_cy-1.gdanswers.txt": hand_in("cy").replace(b"\n", b"\r"),
    "Иванов_1004_assignsubmission_file_/ответы": hand_in("Иванов"),
    "dee_78_8813_homework.zip": zipped(
        {"hw\\dee.gdanswers": hand_in("dee"), "__MACOSX/hw/._dee.gdanswers": b"\0\5\26\7", "hw/.DS_Store": b"\0"}
    ),
    "__MACOSX/._ann.gdanswers": b"\0\5\26\7",
    "eve_79_8814_rates.gdlesson": TEXT.encode(),
    "fay_80_8815_rates.gdanswers": TEXT.encode(),
    "gus_81_8816_photo.jpg": b"\xff\xd8" * 300_000,
}


@pytest.mark.parametrize("packing", ["folder", "zip", "zip in a zip", "zip in a folder"])
def test_a_course_sites_download_is_marked_as_it_comes(tmp_path, packing):
    data = zipped({"class.zip": zipped(COURSE_SITE)}) if packing == "zip in a zip" else zipped(COURSE_SITE)
    folder_of(tmp_path, COURSE_SITE if packing == "folder" else {"all.zip": data})
    before = sorted(tmp_path.rglob("*"))
    marks = finish(marking(LESSON, [tmp_path if "folder" in packing else tmp_path / "all.zip"]))
    assert totals(marks) == dict.fromkeys(["ann", "bob", "cy", "dee", "Иванов"], FULL_MARKS)
    assert ["a lesson, not a hand-in" in refusal for refusal in refusals(marks).values()] == [True, True]
    assert sorted(name.rpartition(".")[2] for name in marks.passed_over) == ["html", "jpg"]
    assert sorted(tmp_path.rglob("*")) == before


def nested(depth):
    return zipped({"deeper.zip": nested(depth - 1)}) if depth else zipped({"x.gdanswers": hand_in("x")})


def with_index_field(data, offset, layout, value):
    at = data.index(b"PK\1\2") + offset
    return data[:at] + struct.pack(layout, value) + data[at + struct.calcsize(layout) :]


BOMB = zipped({"x.gdanswers": bytes(20_000_000)})
BAD_FILES = {
    "empty": ("x.gdanswers", b"", "empty"),
    "cut short": ("x.gdanswers", hand_in("x")[:-9], "not a hand-in"),
    "cut short and renamed": ("x.txt", hand_in("x")[:-9], "not a hand-in"),
    "UTF-16": ("x.gdanswers", hand_in("x").decode().encode("utf-16"), "not UTF-8"),
    "no id": ("x.gdanswers", b"format = 2", "student: It is missing"),
    "deep": ("x.gdanswers", b"student = " + b"[" * 100_000, "not a hand-in"),
    "deep keys": ("x.gdanswers", b"a = " + (b"{" + b"'a' . " * 70 + b"a = ") * 70 + b"1" + b"}" * 70, "too deeply"),
    "deep tables": ("x.gdanswers", b"a = " + b"{a.a.a = " * 70 + b"1" + b"}" * 70, "too deeply"),
    "endless id": ("x.gdanswers", ('student = "a' + "\u0301\u0316" * 60_000 + '"').encode(), "at most 100"),
    "huge": ("x.gdanswers", b"#" * 300_000, "at most 256 kB"),
    "no zip": ("x.zip", b"words", "damaged"),
    "bomb": ("x.zip", BOMB, "at most 256 kB"),
    "bomb that hides its size": ("x.zip", with_index_field(BOMB, 24, "<I", 100), "damaged"),
    "password": ("x.zip", with_index_field(nested(0), 8, "<H", 1), "password"),
    "bzip2": ("x.zip", zipped({"x.gdanswers": hand_in("x")}, zipfile.ZIP_BZIP2), "unusual"),
    "endless": ("x.zip", nested(6), "at most 3 deep"),
    "crowded": ("x.zip", zipped({f"{index}.gdanswers": b"" for index in range(501)}), "at most 500 files"),
}


@pytest.mark.parametrize("kind", BAD_FILES)
@pytest.mark.parametrize("in_zip", [False, True])
def test_a_bad_file_costs_only_its_own_row(tmp_path, kind, in_zip):
    name, data, reason = BAD_FILES[kind]
    files = {name: data, "z.gdanswers": hand_in("zoe")}
    folder_of(tmp_path, {"all.zip": zipped(files)} if in_zip else files)
    marks = finish(marking(LESSON, [tmp_path / "all.zip" if in_zip else tmp_path]))
    assert totals(marks) == {"zoe": FULL_MARKS}
    ((file, refusal),) = refusals(marks).items()
    assert name in file
    assert reason in refusal


def test_a_zip_with_an_enormous_index_is_not_listed(tmp_path):
    data = zipped({f"{index}{'x' * 60_000}": b"" for index in range(150)})
    marks = finish(marking(LESSON, [folder_of(tmp_path, {"all.zip": data}) / "all.zip"]))
    assert "at most 20000 files" in refusals(marks)["all.zip"]


def test_names_in_a_zip_are_only_words(tmp_path):
    marks = marked(tmp_path / "in", {"a.zip": zipped({"../../\x1b[2Jout.gdanswers": b"?"})})
    assert list(refusals(marks)) == ["a.zip/../../[2Jout.gdanswers"]
    assert [path.name for path in tmp_path.rglob("*")] == ["in", "a.zip"]


@pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")
def test_links_and_pipes_are_not_read(tmp_path):
    folder = folder_of(tmp_path / "in", {"a.gdanswers": hand_in("ann")})
    folder_of(tmp_path, {"private": hand_in("bob")})
    (folder / "link.gdanswers").symlink_to(tmp_path / "private")
    (folder / "loop").symlink_to(tmp_path)
    os.mkfifo(folder / "pipe.gdanswers")
    marks = finish(marking(LESSON, [folder]))
    assert list(totals(marks)) == ["ann"]
    assert list(refusals(marks)) == ["link.gdanswers", "pipe.gdanswers"]


def test_a_file_that_is_named_twice_counts_once_and_a_missing_one_is_named(tmp_path):
    folder_of(tmp_path, {"a.gdanswers": hand_in("ann"), "own.gdlesson": TEXT.encode()})
    paths = [tmp_path, tmp_path / "a.gdanswers", tmp_path / "lost"]
    marks = finish(marking(LESSON, paths, tmp_path / "own.gdlesson"))
    assert [row.file for row in marks.rows] == ["a.gdanswers", "lost"]


def test_without_hand_ins_there_are_no_marks(tmp_path):
    with pytest.raises(InputError, match="No hand-ins"):
        marked(tmp_path, {"notes.txt": b"words"})
    with pytest.raises(InputError, match="lost: The file cannot be read"):
        finish(marking(LESSON, [tmp_path / "lost"]))

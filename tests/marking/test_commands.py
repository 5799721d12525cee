import csv
import json
import subprocess
import sys

import pytest

from gdstudio import api
from gdstudio.cli import main
from gdstudio.export.marks.file_names import file_stems
from gdstudio.export.request import Handout
from gdstudio.lesson.homework.students_copy import students_copy
from tests.export.exported import output, pdf_text, written
from tests.marking.classroom import FULL_MARKS, LESSON, TEXT, final_loss, folder_of, hand_in, numbers

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.fixture
def lesson(tmp_path):
    return str(folder_of(tmp_path, {"rates.gdlesson": TEXT.encode()}) / "rates.gdlesson")


def hand_ins(folder, *students):
    return str(folder_of(folder, {f"{index}.gdanswers": hand_in(who) for index, who in enumerate(students)}))


def test_ids_stay_text_in_the_csv(tmp_path, lesson, capsys):
    folder = hand_ins(tmp_path, "007", "=1+1", 'Lee, "Ann"', "1e5")
    assert main(["mark", lesson, folder, "--format", "csv"]) == 0
    heading, *lines = capsys.readouterr().out.splitlines()
    assert heading == "student,total,out_of,scene_1,scene_3,scene_4,scene_5,remarks"
    assert lines[0] == '"007",6.5,6.5,1,2,0.5,3,""'
    assert [row[0] for row in csv.reader(lines)] == ["007", "1e5", "'=1+1", 'Lee, "Ann"']


def test_json_the_table_and_the_api_agree_and_name_a_bad_file(tmp_path, lesson, capsys):
    folder = folder_of(tmp_path / "in", {"a.gdanswers": hand_in("=ann"), "b.gdanswers": b"?", "c.pdf": b"%PDF"})
    assert main(["mark", lesson, str(folder), "--format", "json"]) == 0
    printed = capsys.readouterr()
    ann, bad = json.loads(printed.out)
    assert [ann, bad] == api.mark(api.load(lesson), folder)
    assert (ann["student"], ann["total"]) == ("=ann", FULL_MARKS)
    assert bad["remarks"].startswith("b.gdanswers: This is not a hand-in")
    assert "c.pdf" in printed.err
    assert main(["mark", lesson, str(folder)]) == 0
    assert capsys.readouterr().out.splitlines()[1].split() == ["=ann", "6.5", "6.5", "1", "2", "0.5", "3"]


def test_marking_loads_neither_qt_nor_a_network_client(tmp_path, lesson):
    check = "assert not {'PySide6', 'http.client', 'urllib.request'} & set(sys.modules)"
    code = f"import sys; from gdstudio.cli import main; assert not main(sys.argv[1:]); {check}"
    subprocess.run([sys.executable, "-c", code, "mark", lesson, hand_ins(tmp_path, "ann")], check=True)


def test_the_students_copy_cannot_mark(tmp_path):
    with pytest.raises(api.InputError, match="students' copy"):
        api.mark(students_copy(LESSON), hand_ins(tmp_path, "ann"))


def test_feedback_is_each_students_own(tmp_path, lesson):
    files = {"a.gdanswers": hand_in("../ann"), "b.gdanswers": hand_in("ann", {1: {"choice": 1}, 3: {"number": 7}})}
    assert main(["mark", lesson, str(folder_of(tmp_path / "in", files)), "--feedback", str(tmp_path / "out")]) == 0
    assert sorted(path.name for path in tmp_path.rglob("*.pdf")) == ["ann(2).pdf", "ann.pdf"]
    assert "Feedback for ../ann: 6.5 / 6.5" in pdf_text(tmp_path / "out" / "ann(2).pdf")
    text = pdf_text(tmp_path / "out" / "ann.pdf")
    answer = 1 - 0.02 * numbers("ann")[0]
    for words in ("ann: 0 / 6.5", "Look again.", "too high", f"The answer is {answer:.5g}.", "No response", "downhill"):
        assert words in text
    assert "Whisper" not in text


def test_feedback_has_the_numbers_that_the_notes_quote(tmp_path):
    typed = b'student = "a"\n[[response]]\nscene = 2\nnumber = 1'
    files = folder_of(tmp_path / "in", {"a.gdanswers": typed})
    assert main(["mark", "homework-networks", str(files), "--feedback", str(tmp_path)]) == 0
    seed = api.variant(api.load("homework-networks"), "a").scene[4].seed
    assert f"the seed {seed}." in " ".join(pdf_text(tmp_path / "a.pdf").split())


def test_file_names_are_safe_and_distinct():
    ids = [
        "a/b",
        "a\\b",
        "a_b",
        "A_B",
        "a_b(2)",
        "CON",
        "nul.txt",
        "..",
        "",
        "-rf",
        "é" * 99,
        "é" * 98,
        "c:x",
        "Иванов",
    ]
    stems = file_stems(ids)
    assert len({stem.casefold() for stem in stems}) == len(ids)
    assert stems[2] == "a_b"
    assert stems[5:10] == ["_CON", "_nul.txt", "student", "student(2)", "rf"]
    assert stems[-1] == "Иванов"
    assert all(len(stem.encode()) < 240 and not set(stem) & set('/\\:*?"<>|') for stem in stems)


def test_printed_variants_have_their_own_numbers_and_the_key_their_answers(tmp_path, lesson):
    folder_of(tmp_path, {"ids.txt": "\ufeffann\r\n\r\n bob \r\nANN\r\n".encode()})
    out = tmp_path / "variants.pdf"
    key = tmp_path / "key.pdf"
    assert main(["print", lesson, str(out), str(key), "--students", str(tmp_path / "ids.txt")]) == 0
    pages = [" ".join(page.split()) for page in output("pdftotext", out, "-").decode().split("\f")]
    firsts = [number for number, page in enumerate(pages) if "Name:" in page]
    assert [number % 2 for number in firsts] == [0, 0]
    for who, first, entry in zip(("ann", "bob"), firsts, pdf_text(key).split("Variant: ")[1:], strict=True):
        k, a = numbers(who)
        assert f"Variant: {who}" in pages[first]
        assert f"k = {k:g}" in pages[first]
        assert f"a = {a:g}, b = 1" in pages[first]
        assert entry.startswith(who)
        assert f"The answer is {1 - 0.02 * k:.5g}." in entry
    for secret in ("The answer", "downhill", "Whisper", "Just so", "stability limit"):
        assert secret not in " ".join(pages)


def test_the_keys_way_to_a_goal_reaches_it(tmp_path):
    text = TEXT.replace(', "run.1.schedule", "run.1.optimizer"', "")
    lesson = folder_of(tmp_path, {"l.gdlesson": text.encode()}) / "l.gdlesson"
    assert main(["print", str(lesson), str(tmp_path / "v.pdf"), str(tmp_path / "k.pdf"), "--count", "3"]) == 0
    ways = pdf_text(tmp_path / "k.pdf").split("reach the goal: Rate μ₀ = ")[1:]
    for who, way in zip("123", ways, strict=True):
        assert final_loss(who, float(way.split()[0].rstrip("."))) <= 0.001


def test_paper_has_the_lessons_symbol_for_the_rate(tmp_path):
    lesson = folder_of(tmp_path, {"l.gdlesson": f'rate_symbol = "eta"{TEXT}'.encode()}) / "l.gdlesson"
    assert main(["print", str(lesson), str(tmp_path / "v.pdf"), str(tmp_path / "k.pdf"), "--count", "1"]) == 0
    text = pdf_text(tmp_path / "v.pdf")
    assert "η₀ = 0.01" in text
    assert "μ" not in text


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["v.pdf", "v.pdf", "--count", "2"], "of its own"),
        (["v.pdf", "k.pdf", "--count", "0"], "From 1 to 1000"),
        (["v.pdf", "k.pdf", "--students", "ids.csv"], "Line 2: Give the id alone"),
        (["v.pdf", "k.pdf", "--students", "lost.txt"], "cannot be read"),
    ],
)
def test_printing_names_the_cause_of_a_refusal(tmp_path, lesson, capsys, monkeypatch, words, cause):
    monkeypatch.chdir(folder_of(tmp_path, {"ids.csv": b"ann\n0042,Bob Ray"}))
    assert main(["print", lesson, *words]) == 2
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.glob("*.pdf"))


@pytest.mark.parametrize("answers", [True, False])
def test_a_handout_states_the_problem_the_start_and_the_methods(tmp_path, answers):
    scene = LESSON.scene[0]
    fancy = {
        "rate": 0.02,
        "optimizer": {"kind": "momentum", "momentum": 0.8},
        "schedule": {"kind": "cosine", "warmup": 3},
    }
    secret = {"rate": 0.123, "hidden": True}
    lesson = LESSON.but(scene=[scene.but(run=[secret, fancy], notes="It is @{k}.")])
    text = pdf_text(written(Handout(lesson, answers), tmp_path / "h.pdf"))
    for words in ("Name:", "It is 4.", "Problem.", "k = 4", "a = 2, b = 1", "Steps: 30", "= 0.8", "= 0.02", "W = 3"):
        assert words in text
    assert "Whisper" not in text
    assert "0.123" not in text


def test_a_handout_of_the_students_copy_works_out_no_answer(tmp_path):
    assert "The answer" not in pdf_text(written(Handout(students_copy(LESSON), answers=True), tmp_path / "h.pdf"))

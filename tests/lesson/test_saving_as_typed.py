"""Saving keeps what the author typed, and what it writes reads back as the same lesson."""

import pickle
import random
from contextlib import suppress

import pytest

from gdstudio.common.errors import InputError
from gdstudio.lesson import edits
from gdstudio.lesson.editing import scene_edits
from gdstudio.lesson.files.reading import lesson_text, parse_lesson, read_lesson, writing
from gdstudio.lesson.library import lesson_names, locate, problem_scene
from gdstudio.session.document import Document
from gdstudio.work.progress import finish

TYPED = """\
# Week 3. The evening group needs more steps.
format = 2

# ---- Part one ----

# The bowl
[[scene]]
steps = 40  # 60 for the evening group
start = [ 2.0,   # far out
          1 ]
notes = '''
# Not a comment
[[scene.run]] and "rate = 1" '''
seed = 0
problem = { formula = "x^2 + k*y^2", parameters = ["x", "y"], constants = { k = 1e1 } }

# The careful one
[[scene.run]]  # first
  rate    = 1e-2   # safe
  "name"  = 'a # b'
  optimizer = "adam"
# and slow

# [[scene.run]]
# rate = 0.9

[[scene.run]]
rate = 0.10  # second
hidden = true  # until asked

[scene.run.schedule]  # decay
kind = "cosine"
min_rate = 0  # all the way

[[scene.run.changes]]  # halfway
at = 20
rate = 0.05

[scene.view]  # how it looks
layers = [
    "flow",  # pretty
]

# [[scene.run]]
# rate = 0.7

# ---- Part two ----

[[scene]]  # ready-made
title.en = "Two"  # short
title.es = "Dos"
steps = 1_000
problem.preset = "bowl"  # the usual
run = [
    { rate = 0.1 },  # inline
    { rate = 0.2, schedule = { kind = "step" } },
]

# The end
"""


def edited(change, index=0, text=TYPED):
    lesson = parse_lesson(text)
    return saved(lesson.but(scene=edits.spliced(lesson.scene, index, index + 1, change(lesson.scene[index]))))


def saved(lesson):
    text = lesson_text(lesson)
    assert parse_lesson(text) == lesson
    return text


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_an_unedited_lesson_is_saved_as_it_was_typed(tmp_path, ending):
    (tmp_path / "a").write_text(TYPED, encoding="utf-8-sig", newline=ending)
    assert saved(read_lesson(tmp_path / "a")) == TYPED


def test_built_in_lessons_keep_their_lines():
    for name in lesson_names():
        typed = locate(name).read_text(encoding="utf-8").splitlines()
        words = [line for line in typed if line.startswith(("#", "notes", "problem.preset", "rate"))]
        assert set(words) <= set(saved(read_lesson(locate(name))).splitlines())


@pytest.mark.parametrize(
    ("index", "change", "old", "new"),
    [
        (0, lambda s: s.but(steps=50), "steps = 40", "steps = 50"),
        (0, lambda s: s.but(start=[3, 1]), "[ 2.0,", "[ 3.0,"),
        (0, lambda s: s.but(noise=0.5), "1e1 } }\n", "1e1 } }\nnoise = 0.5\n"),
        (0, lambda s: s.but(problem=s.problem.but(constants={"k": 2})), "1e1", "2.0"),
        (0, lambda s: edits.with_run(s, 0, rate=0.5), "1e-2", "0.5"),
        (0, lambda s: edits.with_run(s, 0, optimizer="newton"), "adam", "newton"),
        (0, lambda s: edits.with_run(s, 1, hidden=False), "hidden = true  # until", "# until"),
        (0, lambda s: edits.with_change(s, 1, 0, at=7), "at = 20", "at = 7"),
        (0, lambda s: edits.with_view(s, main="map"), "# pretty\n]\n", '# pretty\n]\nmain = "map"\n'),
        (1, lambda s: edits.with_run(s, 1, rate=0.3), "0.2,", "0.3,"),
        (1, lambda s: s.but(title={"en": "2", "es": "Dos"}), '"Two"', '"2"'),
        (
            1,
            lambda s: s.but(problem=s.problem.but(constants={"k": 3})),
            '"step" } },\n]\n',
            '"step" } },\n]\nproblem.constants = { k = 3.0 }\n',
        ),
    ],
)
def test_an_edit_changes_only_its_own_value(index, change, old, new):
    assert edited(change, index) == TYPED.replace(old, new)


def test_a_removed_run_takes_its_own_comments_and_no_others():
    first = TYPED[TYPED.index("\n# The careful") : TYPED.index("\n# [[scene.run]]\n# rate = 0.9")]
    assert edited(lambda scene: edits.remove_run(scene, 0)) == TYPED.replace(first, "")


def test_comments_move_with_their_scene():
    one, two, end = (TYPED.index(f"\n# {words}") for words in ("---- Part one", "---- Part two", "The end"))
    moved = scene_edits.move_scene(parse_lesson(TYPED), 0, 1)[0]
    assert saved(moved) == TYPED[:one] + TYPED[two:end] + TYPED[one:two] + TYPED[end:]


def test_a_removed_scene_leaves_the_comments_that_stand_apart():
    text = saved(scene_edits.remove_scene(parse_lesson(TYPED), 0)[0])
    assert all(kept in text for kept in ("# Week 3", "Part one", "Part two", "# ready-made", "# The end"))
    assert not any(gone in text for gone in ("# The bowl", "# 60 for", "# safe"))


def test_a_picked_problem_is_saved_among_the_comments_of_the_scene():
    document = Document(parse_lesson(TYPED))
    document.change(document.lesson.but(scene=[problem_scene("rosenbrock"), document.lesson.scene[1]]), 0)
    text = saved(document.lesson)
    assert all(kept in text for kept in ("# The bowl\n[[scene]]", "# 60 for", "# far out", "# rate = 0.9"))


def test_a_preset_is_written_out_once_it_no_longer_describes_the_scene():
    text = edited(lambda scene: edits.with_view(scene, range=None), 1)
    assert "preset" not in text
    assert "# the usual" in text


def test_format_1_is_saved_as_format_2_with_its_kind_of_warm_up():
    typed = TYPED.replace("min_rate = 0 ", "warmup = 5 ").replace('"step" }', '"step", warmup = 2 }')
    wanted = typed.replace("the way\n", "the way\nwarmup_overlaps = true\n").replace(
        "2 }", "2, warmup_overlaps = true }"
    )
    assert saved(parse_lesson(typed.replace("format = 2", "format = 1"))) == wanted
    assert saved(parse_lesson(typed.replace("format = 2\n", ""))).count("warmup_overlaps = true") == 2


def test_a_recovery_copy_keeps_the_comments_and_loses_its_heading(tmp_path):
    lesson = pickle.loads(pickle.dumps(parse_lesson(TYPED)))  # as on its way to a second process
    finish(writing(lesson, tmp_path / "copy", '# {"path": null, "scene": 0, "stamp": null}\n'))
    assert saved(read_lesson(tmp_path / "copy")) == TYPED


def scene_changes(draw):
    schedules = ["constant", "cosine", {"kind": "step", "warmup": 2}, {"kind": "cosine", "min_rate": 0.001}]
    return [
        lambda s: s.but(title=draw(["", "a'\"\n#", {"ru": "б"}, {"en": "e", "es": "s"}])),
        lambda s: s.but(problem=problem_scene(draw(["bowl", "rosenbrock", "line"])).problem),
        lambda s: s.but(problem=s.problem.but(x=range(draw([2, 3]), 60, 2), y=[draw([1, 2])] * 29)),
        lambda s: s.but(problem=s.problem.but(constants={"k": 2} | draw([{}, {"κ": 1}]), ranges={})),
        lambda s: s.but(seed=draw([0, 1]), start=[1, draw([1, 2])]),
        lambda s: edits.with_view(s, range=draw([None, [[0, 1], [0, 1]]]), layers=draw([[], ["flow", "step"]])),
        lambda s: edits.with_view(s, orbit={"zoom": draw([1, 2])}),
        lambda s: edits.with_run(s, draw(range(len(s.run))), schedule=draw(schedules), hidden=draw([True, False])),
        lambda s: edits.branch_run(s, draw(range(len(s.run))), draw([1, 30])),
        lambda s: edits.with_run(s, draw(range(len(s.run))), changes=[{"at": 3, "schedule": draw(schedules)}]),
        edits.new_run,
    ]


@pytest.mark.parametrize("seed", range(12))
def test_any_edits_read_back_and_lose_no_comment(seed):
    draw = random.Random(seed).choice
    lesson = parse_lesson(TYPED)
    comments = {line[line.rindex("# ") :] for line in TYPED.splitlines() if "# " in line} - {"# halfway"}
    for __ in range(30):
        index = draw(range(len(lesson.scene)))
        with suppress(InputError):
            scene = draw(scene_changes(draw))(lesson.scene[index])
            lesson = lesson.but(scene=edits.spliced(lesson.scene, index, index + 1, scene))
        if draw(range(8)) == 0:
            lesson = scene_edits.duplicate_scene(lesson, index)[0]
        lesson = scene_edits.move_scene(lesson, index, draw([-1, 0, 1]))[0]
        text = saved(lesson)
        assert not [comment for comment in comments if comment not in text]
        if draw([True, False]):
            lesson = parse_lesson(text)
            assert lesson_text(lesson) == text

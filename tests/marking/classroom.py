"""An assignment whose answers can be worked out by hand, and hand-ins for it."""

import io
import zipfile

from gdstudio.analysis.marking.marking import marking
from gdstudio.lesson.files.reading import parse_lesson
from gdstudio.lesson.homework.hand_in import HandIn, hand_in_text
from gdstudio.lesson.varying import student_numbers
from gdstudio.work.progress import finish

_BOWL = """
start = [2, 1]
steps = 30
vary = { "constants.k" = [2, 9], "start.1" = [1, 3] }
problem = { formula = "a^2 + k*b^2", parameters = ["a", "b"], constants = { k = 4 } }
view = { range = [[-4, 4], [-2, 2]] }
run = [{ name = "Descent", rate = 0.01 }]
"""
TEXT = f"""
format = 2
title = "Rates"

[[scene]]
title = "Which way?"
question = "Which way does the loss go?"
answer = "Small steps go downhill."
speaker_notes = "Whisper this."
task = {{ kind = "choice", choices = ["Up", "Down"], correct = 2, feedback = ["Look again.", "Just so."] }}
{_BOWL}
[[scene]]
title = "An interlude"
{_BOWL}
[[scene]]
title = "One step"
question = "With $k = @{{k}}$, what is $b$ after one step?"
task = {{ kind = "number", value = "b", step = 1, tolerance = 0.0001, marks = 2 }}
{_BOWL}
[[scene]]
title = "Where?"
question = "Where is the run after ten steps?"
task = {{ kind = "point", step = 10, marks = 0.5 }}
{_BOWL}
[[scene]]
title = "Get there"
question = "Choose a rate."
task = {{ kind = "goal", free = ["run.1.rate", "run.1.schedule", "run.1.optimizer"], loss = 0.001, marks = 3 }}
{_BOWL}
"""
LESSON = parse_lesson(TEXT)
FULL_MARKS = 6.5


def numbers(student):
    """k, and the start's a."""
    drawn = student_numbers(LESSON.scene[0], student)
    return drawn["constants.k"], drawn["start.1"]


def final_loss(student, rate):
    k, a = numbers(student)
    return a**2 * (1 - 2 * rate) ** 60 + k * (1 - 2 * k * rate) ** 60


def right_responses(student):
    k, a = numbers(student)
    return {
        1: {"choice": 2},
        3: {"number": 1 - 0.02 * k},
        4: {"point": [a * 0.98**10, (1 - 0.02 * k) ** 10]},
        5: {"settings": {"run.1.rate": 1 / (1 + k)}},
    }


def hand_in(student, responses=None, **keys):
    """Its bytes. Without `responses`, all are right."""
    responses = right_responses(student) if responses is None else responses
    given = [{"scene": scene, **response} for scene, response in responses.items()]
    return hand_in_text(HandIn.of(student=student, response=given, **keys)).encode()


def folder_of(folder, files):
    for name, data in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    return folder


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def marked(folder, files, lesson=LESSON):
    return finish(marking(lesson, [folder_of(folder, files)]))


def totals(marks):
    return {row.student: row.total for row in marks.marked}


def refusals(marks):
    return {row.file: row.refusal for row in marks.rows if row.refusal}

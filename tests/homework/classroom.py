"""What a teacher and a student do in the window."""

from unittest.mock import patch

from PySide6.QtWidgets import QComboBox, QFileDialog, QMessageBox

from tests.tasks.student import pixel_of


def saving_as(path):
    """Answers the dialogs for a file's name that open inside the block."""
    return patch.multiple(QFileDialog, exec=lambda dialog: True, selectedFiles=lambda dialog: [str(path)])


def replying(button):
    """Answers the questions that are asked inside the block. The mock that it gives has heard them."""
    return patch.object(QMessageBox, "question", return_value=button)


def assign(window, path):
    with saving_as(path):
        window.command("Assign as homework…")
    window.until(lambda: not window.session.jobs.busy)


def sign_in(window, student):
    if not window.find("student"):
        window.press("change id")
    window.enter("student", student)
    window.settle()


def answer(window, scene, response):
    """`scene` counts from 1, and `response` is as a hand-in has it."""
    window.press(f"task {scene}")
    window.settle()
    match response:
        case {"choice": choice}:
            window.press(f"choice {choice}")
        case {"number": number}:
            window.enter("response", f"{number:.10g}")
        case {"point": point}:
            window.click("contour", pixel_of(window, point))
        case {"settings": settings}:
            for name, value in settings.items():
                if isinstance(window.find(f"free {name}"), QComboBox):
                    window.choose(f"free {name}", value)
                else:
                    window.enter(f"free {name}", repr(value))
    window.until(lambda: "checking" not in window.window.desk.homework.standings.values())


def hand_in(window, path):
    with saving_as(path), replying(QMessageBox.StandardButton.Yes):
        window.press("hand in")

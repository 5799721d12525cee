"""What both installers' proofs ask about the user's own files."""

from smoke import write_lesson


def write_awkward_lesson(folder):
    return write_lesson(folder / "Mis lecciones de otoño" / "Градиентный спуск № 1.gdlesson")


def write_hand_in(folder):
    path = folder / "Иванов.gdanswers"
    path.write_text('student = "Иванов"\n', encoding="utf-8")
    return path


def contents(*folders):
    """The files in folders that hold, after the program has run, both lessons and settings."""
    files = {path: path.read_bytes() for folder in folders for path in folder.rglob("*") if path.is_file()}
    by_name = {path.name: data for path, data in files.items()}
    assert "preferences.json" in by_name
    # A start from the desktop prints nothing, so its errors show only here.
    assert "errors.log" not in by_name, by_name["errors.log"].decode()
    return files

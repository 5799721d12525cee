"""What both installers' proofs ask about the user's own files."""

from smoke import write_lesson


def write_awkward_lesson(folder):
    return write_lesson(folder / "Mis lecciones de otoño" / "Градиентный спуск № 1.gdlesson")


def contents(*folders):
    return {path: path.read_bytes() for folder in folders for path in folder.rglob("*") if path.is_file()}

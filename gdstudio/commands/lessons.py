"""`gdstudio lessons`"""

import argparse

from gdstudio.lesson.library import lesson_names, lesson_title


def configure(parser: argparse.ArgumentParser) -> None:
    """It takes no arguments of its own."""


def execute(arguments: argparse.Namespace) -> None:
    width = max(map(len, lesson_names()))
    for name in lesson_names():
        print(f"{name:{width}}  {lesson_title(name)}")

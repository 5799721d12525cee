"""What a clicker's two keys do: show the scene and its question, play, reveal, go on."""

from typing import Literal, TypeAlias

from gdstudio.lesson.model import Scene
from gdstudio.session.session import Session

# What going on does next.
Move: TypeAlias = Literal["play", "finish", "reveal", "turn", "rest"]


def has_reveal(scene: Scene) -> bool:
    return scene.asks or bool(scene.answer)


def reveal(session: Session) -> None:
    """Show the answer, and play the race that bears it out."""
    if session.words_outdated and not session.presenting:
        session.reset()  # the answer speaks of the scene as it is written
    session.reveal()
    if not session.playback.finished:
        session.playback.play()


def toggle_answer(session: Session) -> None:
    if session.revealed:
        session.reveal(False)
    else:
        reveal(session)


def next_move(session: Session) -> Move:
    if session.playback.playing:
        return "finish"
    if not session.playback.finished:
        return "play"
    if has_reveal(session.scene) and not session.revealed:
        return "reveal"
    is_last = session.document.index + 1 == len(session.document.lesson.scene)
    return "rest" if is_last else "turn"


def advance(session: Session) -> None:
    match next_move(session):
        case "finish":
            session.playback.stop_at(session.scene.steps)
        case "play":
            session.playback.play()
        case "reveal":
            session.reveal()
        case "turn":
            session.go_to(session.document.index + 1)


def retreat(session: Session) -> None:
    if session.revealed:
        session.reveal(False)
    elif session.playback.position > 0 or session.playback.playing:
        session.playback.stop_at(0)
    else:
        session.go_to(session.document.index - 1)

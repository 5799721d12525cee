"""One sitting at the window: a scene is built and edited, and all that is shown of it is checked."""

import random

from gdstudio.lesson.files.reading import lesson_text
from tests.displayed import claims, plots, searches, tables
from tests.displayed.author import Author
from tests.displayed.by_hand.race import Race

_LOOKS = 3
_DETAILS = {
    "fit": [plots.check_fit],
    "table": [tables.check_table],
    "step": [tables.check_step],
    "scores": [tables.check_scores, claims.check_verdicts],
}
_ALWAYS = tables.check_legend, plots.check_curves, plots.check_landscape, claims.check_limit


def look_at_every_pane(author, compare):
    user = author.user
    race = Race(author.written, author.meanings)
    compare.hold("length", user.scene.steps == race.ticks, race.ticks)
    lower = author.dice.choice(("rate", "rate", "rate", "gradient_norm", "sharpness"))
    upper = author.dice.choice(("loss", "accuracy")) if race.loss.classes else "loss"
    user.session.look(lower=lower, upper=upper)
    for detail, checks in _DETAILS.items():
        if detail == "fit" and not race.loss.kind:
            continue
        user.session.look(detail=detail)
        tick = author.scrub(to_the_end=detail == "scores" and author.dice.random() < 0.7)
        user.settle()
        for check in (*checks, *(_ALWAYS if detail == "table" else ())):
            check(user, race, tick, compare)
    return race


def sit(user, seed, compare):
    author = Author(user, random.Random(seed))
    try:
        author.build()
        for _look in range(_LOOKS):
            author.edit()
            author.edit()
            race = look_at_every_pane(author, compare)
        searches.check_map(author, race, compare)
        if seed % 2:
            searches.check_tuning(author, race, compare)
            look_at_every_pane(author, compare)
    except Exception as error:
        error.add_note("\n".join([f"Seed {seed}:", *author.log, lesson_text(user.session.document.lesson)]))
        raise

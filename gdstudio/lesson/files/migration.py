"""Bringing the table of an older lesson file up to the current format, with the same numbers."""

from gdstudio.common.notation import RATE_SYMBOLS, symbol_named
from gdstudio.engine.methods.schedules import WARMUP, WARMUP_OVERLAPS
from gdstudio.lesson.files.spelling import Table
from gdstudio.lesson.model import FORMAT
from gdstudio.lesson.rate_spelling import stored_lines


def migrated(table: Table) -> Table:
    """`table`, changed in place. It has not been checked yet, so whatever is malformed is left for the check."""
    written_in = table.get("format", 1)
    if written_in == 1 and not isinstance(written_in, bool):
        for scene in _tables(table.get("scene")):
            _overlap_warm_ups(scene)
            _count_steps(scene)
        table["format"] = FORMAT
    _respell_rules(table)
    return table


def _respell_rules(table: Table) -> None:
    """A typed rule may use its lesson's symbol for the rate. It is kept with mu, which outlasts another symbol."""
    symbol = symbol_named(table.get("rate_symbol"))
    if not (isinstance(symbol, str) and symbol in RATE_SYMBOLS):
        return
    runs = [run for scene in _tables(table.get("scene")) for run in _tables(scene.get("run"))]
    for rule in _tables([run.get("optimizer") for run in runs]):
        lines = rule.get("equations")
        if isinstance(lines, list) and all(isinstance(line, str) for line in lines):
            declared = [name for names in _tables([rule.get("constants"), rule.get("state")]) for name in names]
            rule["equations"] = stored_lines(lines, symbol, declared)


def _overlap_warm_ups(scene: Table) -> None:
    """In format 1 the ramp multiplies a schedule that is already running."""
    swept = _sweeps_warm_up(scene)
    for run in _tables(scene.get("run")):
        for phase in (run, *_tables(run.get("changes"))):
            schedule = phase.get("schedule")
            if swept and isinstance(schedule, str):
                schedule = phase["schedule"] = {"kind": schedule}
            if isinstance(schedule, dict) and (swept or schedule.get(WARMUP.name)):
                schedule.setdefault(WARMUP_OVERLAPS.name, True)


def _count_steps(scene: Table) -> None:
    """In format 1 even runs with different batches race on steps, and the scene's words rely on that."""
    batches = [run.get("batch", scene.get("batch")) for run in _tables(scene.get("run"))]
    if "epochs" not in scene and any(batch != batches[0] for batch in batches):
        scene.setdefault("clock", "steps")


def _sweeps_warm_up(scene: Table) -> bool:
    """Whether a slider or a map gives a warm-up to runs that may have none in the file."""
    view = scene.get("view")
    if not isinstance(view, dict):
        return False
    return f"schedule.{WARMUP.name}" in str([view.get("sliders"), view.get("map")])


def _tables(entries: object) -> list[Table]:
    return [entry for entry in entries if isinstance(entry, dict)] if isinstance(entries, list) else []

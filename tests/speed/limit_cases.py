"""For each stated limit, a command whose input has any size. Each function writes its files into the working folder."""

import base64
import io
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import rtoml
from PIL import Image

from tests.marking import classroom
from tests.tables.workbooks import cells, write_xlsx

BOWL = {"formula": "x^2 + 10*y^2", "parameters": ["x", "y"]}
LINE = {"model": "a + b*x", "parameters": ["a", "b"], "loss": "mse", "data": "rows.csv"}
NETWORK = {"network": {"hidden": [4]}, "loss": "log_loss", "dataset": "moons"}
RUN = "run", "it.gdlesson", "--format", "json"
DRAW = "export", "it.gdlesson", "it.png", "--size", "1280x720"


class Case(NamedTuple):
    name: str
    # Gives the command's words.
    prepare: Callable[[int], tuple]
    limit: int
    # What a class uses. Only a size that can grow tenfold has one.
    usual: int | None = None
    # What the refusal must say, if not the limit.
    says: str = ""
    # Marking goes on after a file that it refuses, and gives the cause in that file's row.
    status: int = 2


def lesson(problem=BOWL, *, scenes=1, words=RUN, **keys):
    start = {"start": [0.5] * len(problem["parameters"])} if "parameters" in problem else {}
    scene = {"steps": 20, **start, "problem": problem, "run": [{"rate": 0.01}]} | keys
    Path("it.gdlesson").write_text(rtoml.dumps({"format": 2, "scene": [scene] * scenes}))
    return words


def run(**keys):
    return lesson(run=[{"rate": 0.01} | keys], steps=2000)


def runs(count):
    return [{"rate": 0.001 * (index + 1), "optimizer": "momentum"} for index in range(count)]


def names(letter, count):
    return [f"{letter}{index + 1}" for index in range(count)]


def rows_text(rows, columns):
    """A thousand rows, over and over. A number and its separator take nine bytes."""
    numbers = np.random.RandomState(0).uniform(0, 1, (min(rows, 1000), columns))
    lines = [",".join(f"{number:.6f}" for number in row) + "\n" for row in numbers]
    repeats, rest = divmod(rows, len(lines))
    return ",".join([*names("x", columns - 1), "y"]) + "\n" + "".join(lines) * repeats + "".join(lines[:rest])


def table(rows, columns=2, problem=LINE, above="", **keys):
    Path("rows.csv").write_text(above + rows_text(rows, columns))
    return lesson(problem, **keys)


def table_network(rows, inputs, hidden=4):
    return table(rows, inputs + 1, {"network": {"hidden": [hidden]}, "loss": "mse", "data": "rows.csv"}, steps=5)


def table_of_megabytes(count):
    return table((count * 10**6 - 1000) // (9 * 16), 16)


def sheet(rows):
    """Of 20 columns, with a few points and one far cell."""
    points = cells([["x", "y"], [1, 2], [2, 3], [4, 4]])
    write_xlsx(Path("rows.xlsx"), {"Data": points | {("T", rows): "end"}})
    return lesson(LINE | {"data": "rows.xlsx"})


def long_line(length):
    Path("rows.csv").write_text("x,y,note\n" + "1,2,".ljust(length, "a") + "\n2,3,b\n4,4,c\n")
    return lesson(LINE)


def classes(count):
    y = np.arange(10 * count) % count
    return lesson({"network": {"hidden": []}, "loss": "cross_entropy", "x": (y / count).tolist(), "y": y.tolist()})


def typed_parameters(count):
    parameters = names("p", count)
    return lesson({"formula": "+".join(f"{name}^2" for name in parameters), "parameters": parameters}, words=DRAW)


def typed_inputs(count):
    inputs = names("x", count)
    return table(100, count + 1, LINE | {"model": f"a + b*({'+'.join(inputs)})", "inputs": inputs})


def network(hidden, **keys):
    return lesson(NETWORK | {"network": {"hidden": hidden}}, **keys)


def network_of(parameters, **keys):
    """Without a hidden layer, it has a parameter for each input, and one more."""
    return table(20, parameters, {"network": {"hidden": []}, "loss": "mse", "data": "rows.csv"}, **keys)


def recorded(millions):
    """Eight runs of a network of 1,001 parameters."""
    steps = millions * 10**6 // (8 * 1001) - 1
    words = "export", "it.gdlesson", "it.png", "--pane", "loss"
    problem = NETWORK | {"network": {"hidden": [250]}, "dataset": {"kind": "moons", "rows": 10}}
    return lesson(problem, steps=steps, record_every=1, run=runs(8), words=words)


def rule(**keys):
    return run(optimizer={"kind": "formula", "equations": ["theta = theta - mu*g"]} | keys)


def slides(count, *, side=100, length=0):
    stream = io.BytesIO()
    Image.new("RGB", (side, side), "teal").save(stream, "PNG")
    picture = "data:image/png;base64," + base64.b64encode(stream.getvalue().ljust(length, b"\0")).decode()
    Path("it.gdlesson").write_text(f'[[scene]]\npicture = "{picture}"\n' * count)
    return DRAW


def lesson_of_megabytes(count):
    """Its scenes each hold a table of their own, of 16 MB at most."""
    row = "0.12345678901234,"
    with Path("it.gdlesson").open("w") as file:
        for index, first in enumerate(range(0, count, 16)):
            rows = (min(16, count - first) * 2**20 - 1000) // (2 * len(row))
            file.write("[[scene]]\nstart = [0, 0]\nsteps = 20\nrun = [{ rate = 0.01 }]\n[scene.problem]\n")
            file.write('model = "a + b*x"\nparameters = ["a", "b"]\nloss = "mse"\n')
            file.write(f"x = [{row * rows}{index + 1}]\ny = [{row * rows}{index + 20}]\n")
    return RUN


def hand_in(kilobytes):
    Path("it.gdlesson").write_text(classroom.TEXT)
    Path("it.gdanswers").write_bytes(classroom.hand_in("ann").ljust(kilobytes * 2**10, b"#"))
    return "mark", "it.gdlesson", "it.gdanswers"


def class_zip(count):
    Path("it.gdlesson").write_text(classroom.TEXT)
    with zipfile.ZipFile("class.zip", "w") as archive:
        for index in range(count):
            archive.writestr(f"{index}.gdanswers", f'student = "s{index}"\nresponse = [{{ scene = 1, choice = 2 }}]')
    return "mark", "it.gdlesson", "class.zip", "--format", "csv"


def printed(count):
    task = {"kind": "number", "value": "x", "step": 1}
    words = "print", "it.gdlesson", "out.pdf", "key.pdf", "--count", str(count)
    return lesson(question="Where is x?", task=task, vary={"start.1": [1, 3]}, words=words)


CASES = [
    Case("steps", lambda n: lesson(steps=n, noise=1, run=runs(4), words=DRAW), 200_000, 1000),
    Case("runs", lambda n: lesson(steps=1000, run=runs(n), words=DRAW), 64, 4),
    Case("scenes of 64 runs", lambda n: lesson(scenes=n, run=runs(64)), 200, 10),
    Case("rows of a line", table, 2_000_000, 10_000),
    Case("rows of a curve", lambda n: table(n, problem=LINE | {"model": "a*exp(b*x)"}, words=DRAW), 250_000, 1000),
    Case("rows of a network", lambda n: table_network(n, 2), 250_000, 1000),
    Case("generated rows", lambda n: lesson(NETWORK | {"dataset": {"kind": "moons", "rows": n}}), 100_000, 200),
    Case("typed parameters", typed_parameters, 64, 3),
    Case("typed inputs", typed_inputs, 64, 3),
    Case("a network's inputs", lambda n: table_network(200, n), 1000, 10),
    Case("rows of 100 inputs", lambda n: table_network(n, 100), 100_000, 1000, says="10000000"),
    Case("hidden layers", lambda n: network([16] * n, words=DRAW), 6),
    Case("units", lambda n: network([n], words=DRAW), 1024, 16),
    Case("1,000s of parameters", lambda n: network([n * 10 - 2, 97], words=DRAW), 100, 2, says="100000"),
    Case("Newton's parameters", lambda n: network_of(n, run=[{"rate": 1, "optimizer": "newton"}]), 500, 10),
    Case("degree", lambda n: lesson(NETWORK | {"degree": n}), 20, 2),
    Case("classes", classes, 100, 3),
    Case("millions recorded", recorded, 32, 1, says="256"),
    Case("a formula's length", lambda n: lesson(BOWL | {"formula": ("y" + "+sin(x*y)" * 111).ljust(n)}), 1000),
    Case("a formula's nesting", lambda n: lesson(BOWL | {"formula": "sin(" * (n - 1) + "x*y" + ")" * (n - 1)}), 40),
    Case("constants", lambda n: lesson(BOWL | {"constants": dict.fromkeys(names("k", n), 1)}), 16),
    Case("levels", lambda n: lesson(view={"levels": list(range(1, n + 1))}, words=DRAW), 100, 10),
    Case("milestones", lambda n: run(schedule={"kind": "multistep", "milestones": list(range(n))}), 1000, 5),
    Case("points", lambda n: run(schedule={"kind": "points", "points": [[t, 1] for t in range(n)]}), 1000, 5),
    Case("changes", lambda n: run(changes=[{"at": t, "rate": 0.01 / (t + 1)} for t in range(n)]), 1000, 5),
    Case("a rule's lines", lambda n: rule(equations=["theta = theta - mu*tanh(g + theta)"] * n), 40, 3),
    Case("a rule's state", lambda n: rule(state=dict.fromkeys(names("s", n), 0)), 16),
    Case("a parameter's name", lambda n: lesson({"formula": "p" * n + "^2", "parameters": ["p" * n]}), 30),
    Case("a title", lambda n: lesson(title="W" * n, words=DRAW), 200),
    Case(
        "notes",
        lambda n: lesson(notes=("A **step** of $x^2$. " * n)[:n], words=(*DRAW[:2], "it.pdf", "--handout")),
        20_000,
        500,
    ),
    Case("a picture's kB", lambda n: slides(1, length=1000 * n), 900),
    Case("a picture's side", lambda n: slides(1, side=n), 2048),
    Case("full slides", lambda n: slides(n, length=900_000), 200, 10),
    Case("a lesson's MB", lesson_of_megabytes, 256, 1),
    Case("a table's MB", table_of_megabytes, 256, 1),
    Case("a table's columns", lambda n: table(100, n), 2000, 10),
    Case("a sheet's rows of 20", sheet, 1_000_000, 1000, says="20000000"),
    Case("rows above the data", lambda n: table(5000, above="A remark\n" * (n - 1)), 1000, says="A remark"),
    Case("a line's bytes", long_line, 100_000),
    Case("a hand-in's kB", hand_in, 256, status=0),
    Case("hand-ins in a zip", class_zip, 20_000, 120, status=0),
    Case("printed variants", printed, 1000, 10),
]

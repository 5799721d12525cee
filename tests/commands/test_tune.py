import csv
import json

import pytest

from gdstudio.cli import main

LESSON = """
[[scene]]
start = [1]
steps = 20
problem = { formula = "2*x^2", parameters = ["x"] }
run = [{ name = "=wild", rate = 9 }]
"""


@pytest.fixture
def tuned(tmp_path, capsys):
    def output(*flags):
        (tmp_path / "bowl.gdlesson").write_text(LESSON)
        assert main(["tune", str(tmp_path / "bowl.gdlesson"), *flags]) == 0
        return capsys.readouterr().out

    return output


def test_json_is_strict_and_gives_the_rate_that_lands_on_the_minimum(tuned):
    runs = json.loads(tuned("--format", "json"))["runs"]
    assert runs == [{"name": "=wild", "old_rate": 9, "old_loss": None, "rate": 0.25, "loss": 0}]


def test_csv_keeps_a_name_as_text(tuned):
    assert list(csv.reader(tuned("--format", "csv").splitlines()))[1] == ["'=wild", "9.0", "", "0.25", "0.0"]


def test_the_table_has_a_line_for_each_run(tuned):
    assert tuned().splitlines()[1].split() == ["=wild", "9", "—", "0.25", "0"]

from gdstudio import api
from gdstudio.cli import main


def test_each_line_starts_with_a_name_that_opens(capsys):
    assert main(["lessons"]) == 0
    titles = dict(line.split(maxsplit=1) for line in capsys.readouterr().out.splitlines())
    assert titles.keys() >= {"schedules", "gradient-descent"}
    assert titles == {name: str(api.load(name).title) for name in titles}

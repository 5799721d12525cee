import numpy as np

from gdstudio.cli import main
from gdstudio.plotting.straightening import straightened


def distances(points, line):
    starts, moves = line[:-1], np.diff(line, axis=0)
    shares = np.clip(((points[:, None] - starts) * moves).sum(axis=2) / (moves**2).sum(axis=1), 0, 1)
    return np.linalg.norm(points[:, None] - starts - shares[..., None] * moves, axis=2).min(axis=1)


def test_lines_lose_most_corners_but_not_their_shapes_or_ends():
    angles = np.linspace(0, 2 * np.pi, 901)
    ellipse = np.column_stack([300 * np.cos(angles), 40 * np.sin(angles)])
    spike = np.column_stack([[0, 1, 2, 9, 3, 4.0], np.zeros(6)])
    lines = [ellipse, spike, np.random.RandomState(0).standard_normal((50, 2)).cumsum(axis=0) / 10]
    points, offsets = straightened(np.vstack(lines), np.array([0, 901, 907, 957], np.uint32))
    assert offsets[1] < 901 / 5
    for line, fewer in zip(lines, np.split(points, offsets[1:-1]), strict=True):
        assert np.array_equal(fewer[[0, -1]], line[[0, -1]])
        assert distances(line, fewer).max() <= 0.1


def test_a_page_of_contours_is_small_enough_to_print_for_a_class(qapp, tmp_path):
    assert main(["export", "narrow-valleys", str(tmp_path / "page.pdf"), "--pane", "contour", "--step", "0"]) == 0
    assert (tmp_path / "page.pdf").stat().st_size < 120_000

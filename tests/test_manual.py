"""The manual's links lead somewhere, and it explains every verdict."""

import re
from pathlib import Path

import pytest

from gdstudio.analysis.verdicts.wording import SUMMARIES

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def prose(page):
    return re.sub(r"```.*?```|`[^`\n]*`(?!\])", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), flags=re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_each_verdict_has_a_meaning_and_a_remedy():
    rows = re.findall(r"^\| (.+) \| .+ \| .+ \|$", prose(ROOT / "docs" / "verdicts.md"), flags=re.MULTILINE)
    explained = {verdict for row in rows for verdict in row.split(", ")} - {"Verdict"}
    assert explained == {summary.format(step="N") for summary in SUMMARIES.values()}

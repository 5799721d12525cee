import pytest

from gdstudio import __version__

SHA256_OF_ABC = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
CHANGELOG = "# Changelog\n\n## 1.2.10\n\nLater.\n\n## 1.2.1\n\n### New\n\nOurs.\n\n## 1.2.0\n\nEarlier.\n"


@pytest.fixture
def release(script, monkeypatch, tmp_path):
    module = script("release")
    monkeypatch.setattr(script("project"), "DIST", tmp_path)
    for folder in ("BUILD", "DIST", "ROOT"):
        monkeypatch.setattr(module, folder, tmp_path)
    (tmp_path / "CHANGELOG.md").write_text(f"## {__version__}\n\nNews.\n")
    for suffix in module.INSTALLERS:
        (tmp_path / f"gdstudio-{__version__}-{suffix}").write_bytes(b"abc")
    return module


def test_every_installer_gets_its_checksum(release, tmp_path):
    release.prepare(f"v{__version__}")
    lines = (tmp_path / "SHA256SUMS").read_bytes().decode().splitlines(keepends=True)
    assert sorted(lines) == sorted(f"{SHA256_OF_ABC}  {path.name}\n" for path in tmp_path.glob("gdstudio-*"))
    assert (tmp_path / "notes.md").read_text().endswith("News.\n")


def test_a_tag_of_another_version_publishes_nothing(release):
    with pytest.raises(SystemExit, match=r"v9\.9\.9"):
        release.prepare("v9.9.9")


def test_a_missing_installer_publishes_nothing(release, tmp_path):
    next(tmp_path.glob("*x86_64.dmg")).unlink()
    with pytest.raises(SystemExit, match=r"Missing: .*x86_64\.dmg"):
        release.prepare(f"v{__version__}")


def test_the_notes_are_the_versions_own_part_of_the_changelog(release):
    assert release.notes(CHANGELOG, "1.2.1").endswith("untested.\n\n### New\n\nOurs.\n")
    with pytest.raises(SystemExit, match="no section"):
        release.notes(CHANGELOG, "1.3.0")

"""A command replaces what it wrote last time, and nothing else."""

import pytest

from labutils.course.written import Written, digests
from support.students import write_files


def publish(folder, name, files):
    Written(folder / "out", "site").replace_with(write_files(folder / name, files))


def test_old_pages_go_and_the_users_files_stay(tmp_path):
    publish(tmp_path, "first", {"html/index.html": b"1", "html/labs/solutions/a.html": b"1"})
    write_files(tmp_path / "out", {"html/labs/mine.html": b"mine"})
    publish(tmp_path, "second", {"html/index.html": b"2"})
    assert digests(tmp_path / "out" / "html").keys() == {"index.html", "labs/mine.html"}
    assert (tmp_path / "out/html/index.html").read_bytes() == b"2" and not (
        tmp_path / "out/html/labs/solutions"
    ).exists()


@pytest.mark.parametrize("name", ["replaced", "dropped", "added"])
def test_nothing_changes_if_work_would_be_lost(tmp_path, name):
    publish(tmp_path, "first", {"replaced": b"1", "dropped": b"1"})
    before = digests(write_files(tmp_path / "out", {name: b"mine"}))
    with pytest.raises(ValueError, match=name):
        publish(tmp_path, "second", {"replaced": b"2", "added": b"2"})
    assert digests(tmp_path / "out") == before

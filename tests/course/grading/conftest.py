import pytest

from support.marking import pretend_to_run


@pytest.fixture
def nothing_is_run(monkeypatch):
    monkeypatch.setattr("labutils.course.grading.grade.run_class", pretend_to_run)

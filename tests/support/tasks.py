"""Work through a lesson's source as a reader would, and test its claims on the way."""

import re
from dataclasses import dataclass
from functools import cache
from unittest import mock

from labutils.course.lessons import CLAIM, YOUR_TURN, has_tag, is_check
from support.lessons import cells_of, code_of, run

TITLE = re.compile(r"\*\*(Your turn \d+)\b")


@dataclass
class Task:
    """A task's cells, and the lesson's variables as they stand when the reader reaches it."""

    cells: list
    variables: dict

    @property
    def stub(self):
        return "\n".join(code_of([cell for cell in self.cells if not is_check(cell)]))

    @property
    def checks(self):
        return code_of([cell for cell in self.cells if is_check(cell)])

    @property
    def folded(self):
        return self.cells[-1].source.partition("<details>")[2]

    @property
    def answer(self):
        return "\n".join(re.findall(r"```python\n(.*?)```", self.folded, re.DOTALL))

    def feedback(self, code):
        """Return the check's words to a reader who runs `code`."""
        variables = dict(self.variables)
        run([self.stub, code], variables)
        return run(self.checks, variables).printed


def work_through(cells):
    """Run a lesson, claims included, and return its tasks by name. No later cell sees a claim's or a task's names."""
    variables, tasks = {"__name__": "__main__"}, []
    with mock.patch("labutils.sliders.slider"):  # nbval draws the frames
        for cell in cells:
            if has_tag(cell, YOUR_TURN):
                if TITLE.match(cell.source):
                    tasks.append(Task([], dict(variables)))
                tasks[-1].cells.append(cell)
            elif cell.cell_type == "code":
                run([cell.source], dict(variables) if has_tag(cell, CLAIM) else variables)
    named = {TITLE.match(task.cells[0].source)[1]: task for task in tasks}
    assert list(named) == [f"Your turn {number + 1}" for number in range(len(tasks))], "number the tasks in order"
    return named


@cache
def tasks_of(lab):
    return work_through(cells_of(lab))

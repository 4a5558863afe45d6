"""Write all the pages of a marks folder, and feedback.zip."""

from labutils.course.grading.lms import canvas, moodle
from labutils.course.grading.pages import feedback
from labutils.course.grading.pages.answers import show
from labutils.course.grading.pages.marking import MarkingPage
from labutils.course.grading.pages.render import render
from labutils.course.grading.pages.report import find_likeness, report
from labutils.course.grading.records.folder import Folder
from labutils.course.grading.records.marks import Row
from labutils.course.grading.records.results import GRADED
from labutils.course.grading.records.state import State
from labutils.course.keys import Key

NO_WAY_BACK = {
    canvas.NAME: "Canvas takes feedback only for a notebook or a zip in its download",
    moodle.NAME: "Moodle takes no feedback files for students who are in no group",
}


def write_pages(
    folder: Folder, key: Key, state: State, rows: list[Row], changes: list[str], project: bool
) -> list[str]:
    """Write the pages, and return what to tell the instructor."""
    marking, answers, upload, told = MarkingPage(key, state, project), {}, {}, []
    for row in rows:
        student = row.student
        shown = show(student, folder, project)
        answers[student.uid] = shown.answers
        marking.add(row, shown)
        folder.write(f"students/{student.slug}.html", render("student.html", key=key, row=row, shown=shown))
        own = feedback.feedback_of(key, row, shown, project)
        page = feedback.as_page(own)
        folder.write(f"feedback/{student.slug}.html", page)
        if row.finished or row.status != GRADED:
            entry = feedback.for_upload(own, page, row, shown) if student.lms == state.lms else None
            if entry:
                upload[entry[0]] = entry[1]
            else:
                why = NO_WAY_BACK.get(student.lms, "their work did not come from the LMS")
                told.append(f"Send feedback/{student.slug}.html to {student.student} yourself: {why}.")
    folder.write("marking.html", marking.render(rows[0].marks))
    likeness = None if project else find_likeness(key, rows, folder)
    folder.write("report.html", report(key, state, rows, changes, likeness, answers))
    if likeness and (likeness.pairs or likeness.copies):
        told.append("Some answers are unusually alike, which changes no mark. The report shows them side by side.")
    if upload:
        folder.write("feedback.zip", feedback.zipped(upload))
        told.append(f"{folder.path / 'feedback.zip'} holds the feedback of {len(upload)} of {len(rows)} submissions.")
    return told

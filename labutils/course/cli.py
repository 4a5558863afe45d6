"""The `labutils` command. Each subcommand imports what it needs, so that `--help` answers at once."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from labutils.course import Refusal

LAB_HELP = "a lab's number (8), its name (08_pca_and_lda) or the path of your own key"


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit status."""
    arguments = _parser().parse_args(argv)
    # jsonschema would spend over a second on this optional grammar of web addresses, which notebooks never use.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    try:
        arguments.run(arguments)
    except (Refusal, OSError) as error:
        print(f"labutils: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="labutils", description="Read, run and assign the Data Mining Labs.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    book = commands.add_parser("book", help="build the book into _build/html")
    book.add_argument("--solutions", action="store_true", help="add worked solutions, for self-study")
    book.add_argument("--pdf", action="store_true", help="build a PDF into _build/pdf instead; needs LaTeX")
    book.set_defaults(run=_book)

    start = commands.add_parser("start", help="make your own copy of the labs and open JupyterLab on it")
    start.add_argument("folder", type=_path, metavar="DIR")
    start.add_argument("--solutions", action="store_true", help="add worked solutions")
    start.add_argument("--no-launch", action="store_true", help="copy only")
    start.set_defaults(run=_start)

    refresh = commands.add_parser("refresh", help="run a lab's .py files and rewrite its notebooks and worksheet")
    refresh.add_argument("labs", nargs="*", metavar="LAB", help=f"{LAB_HELP}; all labs if none is given")
    refresh.set_defaults(run=_refresh)

    verify = commands.add_parser("verify", help="prove that a key's checks pass right answers and fail wrong ones")
    verify.add_argument("lab", metavar="KEY", help=LAB_HELP)
    verify.set_defaults(run=_verify)

    handout = commands.add_parser("handout", help="make a self-contained assignment, as a folder and a zip")
    handout.set_defaults(run=_handout)

    grade = commands.add_parser("grade", help="grade a class, and write marks, feedback and a report")
    grade.set_defaults(run=_grade)

    export = commands.add_parser("export", help="convert a worksheet for another grader")
    export.add_argument("--to", required=True, choices=["nbgrader", "gradescope"])
    export.set_defaults(run=_export)

    for command in (handout, grade, export):
        command.add_argument("lab", metavar="LAB", help=LAB_HELP)
        command.add_argument("--out", type=_path, required=True, metavar="DIR", help="the folder to write to")
    grade.add_argument("submissions", type=_path, metavar="SUBMISSIONS", help="a folder, or the LMS's zip")
    grade.add_argument("--gradebook", type=_path, metavar="CSV", help="the LMS's export, to fill in a copy of")
    grade.add_argument("--column", metavar="NAME", help="the gradebook's column, where that is not plain")
    grade.add_argument("--groups", type=_path, metavar="CSV", help="Canvas's roster of groups, for group work")
    grade.add_argument(
        "--marks", type=_path, action="append", default=[], metavar="CSV", help="a marker's sheet; may be repeated"
    )
    grade.add_argument("--drop", action="append", default=[], metavar="STUDENT", help="take someone out of the class")
    grade.add_argument("--automatic-only", action="store_true", help="leave the written questions out of the totals")
    grade.add_argument(
        "--timeout", type=float, default=30, metavar="SECONDS", help="for each cell and check (default 30)"
    )
    grade.add_argument("--no-sandbox", action="store_true", help="run students' code with all your own rights")
    return parser


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _book(arguments: argparse.Namespace) -> None:
    from labutils.course.book.build import build_book

    print(f"The book is at {build_book(Path.cwd(), arguments.solutions, arguments.pdf)}")


def _start(arguments: argparse.Namespace) -> None:
    from labutils.course.assign.start import copy_labs, launch

    folder = arguments.folder
    added, kept = copy_labs(folder, arguments.solutions)
    print(
        f"Added {added} notebooks to {folder}" + (f", and left the {kept} already there as they are." if kept else ".")
    )
    if not arguments.no_launch:
        launch(folder)


def _refresh(arguments: argparse.Namespace) -> None:
    from labutils.course.book.refresh import refresh
    from labutils.course.catalogue import all_labs, find_lab

    for lab in [find_lab(name) for name in arguments.labs] or all_labs():
        for path in refresh(lab):
            print(f"Wrote {path}")


def _verify(arguments: argparse.Namespace) -> None:
    from labutils.course.catalogue import find_lab
    from labutils.course.grading.verify import summary, verified
    from labutils.course.keys import key_path

    print(summary(verified(key_path(find_lab(arguments.lab)))))


def _handout(arguments: argparse.Namespace) -> None:
    from labutils.course.assign.handout import handout
    from labutils.course.catalogue import find_lab

    print(f"Give your students {handout(find_lab(arguments.lab), arguments.out)}")


def _grade(arguments: argparse.Namespace) -> None:
    from labutils.course.grading.grade import grade
    from labutils.course.grading.projects import find_lab_or_rubric

    names = ("gradebook", "column", "groups", "marks", "drop", "automatic_only", "timeout")
    options = {name: getattr(arguments, name) for name in names}
    lab = find_lab_or_rubric(arguments.lab)
    print("\n".join(grade(lab, arguments.submissions, arguments.out, sandbox=not arguments.no_sandbox, **options)))


def _export(arguments: argparse.Namespace) -> None:
    from labutils.course.assign.gradescope import to_gradescope
    from labutils.course.assign.nbgrader import to_nbgrader
    from labutils.course.catalogue import find_lab

    export = to_nbgrader if arguments.to == "nbgrader" else to_gradescope
    print(f"Wrote {export(find_lab(arguments.lab), arguments.out)}")

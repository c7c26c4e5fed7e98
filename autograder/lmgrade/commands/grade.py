from typing import Annotated

from typer import Argument, Option


def grade(
    assignment: Annotated[str | None, Argument(help="Default: every assignment with submissions.")] = None,
    student: Annotated[list[str] | None, Option(help="Grade this student again, and no other.")] = None,
    force: Annotated[bool, Option("--force", help="Grade again what has not changed, too.")] = False,
    jobs: Annotated[int | None, Option(min=1, help="Notebooks at once. Default: one a core.")] = None,
    unconfined: Annotated[
        bool, Option("--unconfined", help="Run students' code in an ordinary kernel, with all your access.")
    ] = False,
) -> None:
    """Grade what is new or changed in submitted/, into gradebook.db, and write each student's feedback."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from lmbyhand.errors import InputError
    from lmgrade.course import Course
    from lmgrade.grading import grade_assignment

    course = Course.find()
    names = [course.assignment(assignment)] if assignment else course.assignments()
    names = [
        name
        for name in names
        if set(course.submitters(name)) & set(student or course.submitters(name)) or assignment
    ]
    if not any(map(course.submitters, names)):
        raise InputError("Nothing to grade is in submitted/. Put it there with `lmgrade collect`.")
    console = Console(stderr=True)
    for name in names:
        columns = *Progress.get_default_columns(), MofNCompleteColumn()
        with Progress(
            *columns, console=console, transient=True, disable=not console.is_terminal, refresh_per_second=4
        ) as bar:
            task = bar.add_task(name, total=None)
            summary = grade_assignment(
                course,
                name,
                student or (),
                force,
                jobs,
                confine=not unconfined,
                progress=lambda done, total, bar=bar, task=task: bar.update(
                    task, completed=done, total=total
                ),
            )
        print(summary.in_words(name))

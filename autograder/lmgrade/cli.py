"""The `lmgrade` command."""

from lmbyhand.command_line import run
from lmgrade.commands.collect import collect
from lmgrade.commands.due import due
from lmgrade.commands.enrol import enrol
from lmgrade.commands.exam import exam
from lmgrade.commands.export import export
from lmgrade.commands.feedback import feedback
from lmgrade.commands.grade import grade
from lmgrade.commands.init import init
from lmgrade.commands.points import points
from lmgrade.commands.release import release
from lmgrade.commands.report import report


def main() -> None:
    run(
        "From a class's download to marks and feedback. To try it: `lmgrade init demo-course --demo`.",
        [init, collect, grade, report, export, feedback, exam, due, points, enrol, release],
    )

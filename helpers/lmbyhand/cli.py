"""The `lmbyhand` command."""

from lmbyhand.command_line import run
from lmbyhand.commands.check import check
from lmbyhand.commands.lab import lab
from lmbyhand.commands.summary import summary


def main() -> None:
    run("A course on what a linear model's summary means. Begin with `lmbyhand lab`.", [lab, check, summary])

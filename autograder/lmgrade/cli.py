"""The `lmgrade` command."""

from importlib import import_module
from pkgutil import iter_modules

from lmbyhand.command_line import run
from lmgrade import commands


def main() -> None:
    names = [module.name for module in iter_modules(commands.__path__)]
    run("lmgrade", [getattr(import_module(f"lmgrade.commands.{name}"), name) for name in names])

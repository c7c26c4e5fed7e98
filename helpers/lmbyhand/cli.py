"""The `lmbyhand` command."""

from importlib import import_module
from pkgutil import iter_modules

from lmbyhand import commands
from lmbyhand.command_line import run


def main() -> None:
    names = [module.name for module in iter_modules(commands.__path__)]
    run("lmbyhand", [getattr(import_module(f"lmbyhand.commands.{name}"), name) for name in names])

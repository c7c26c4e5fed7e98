"""Which illustrations need not run, because no cell that does run can tell the difference."""

import ast
import re
import symtable
import warnings
from dataclasses import dataclass, field
from functools import lru_cache
from threading import Lock

from nbformat import NotebookNode

from lmbyhand.marking.cells import is_illustration

# With these, code can reach a variable without naming it.
_INDIRECT = {"globals", "locals", "vars", "dir", "eval", "exec", "get_ipython", "__main__", "Out", "_", "__"}
# These alter their object when they are called for no result: x.sort(), but not y = np.sort(x).
_MUTATORS = {"add", "append", "clear", "extend", "fill", "insert", "remove", "reverse", "sort", "update"}
_MUTATORS |= {"seterr", "set_option"}
_ALWAYS_MUTATORS = {"pop", "setdefault", "shuffle"}
_MAGIC = re.compile(r"^[ \t]*[%!].*$", re.M)
# Drawing from it alters every later draw. Its pattern stands as its name.
_SHARED_GENERATOR = re.compile(r"\brandom\.(?!default_rng|RandomState)")
_parsing = Lock()


@dataclass
class _Names:
    reads: set[str] = field(default_factory=set)  # as the cell runs
    reads_later: set[str] = field(default_factory=set)  # when one of its functions is called
    changes: set[str] = field(default_factory=set)
    unknown: bool = False  # it may change any name


def skippable(cells: list[NotebookNode]) -> set[int]:
    """The places of the illustrations that change no name which a running cell reads."""
    code = [place for place, cell in enumerate(cells) if cell.cell_type == "code"]
    skipped = {place for place in code if is_illustration(cells[place])}
    names = {place: _names(cells[place].source) for place in code}
    while True:
        wanted = set().union(*(names[place].reads_later for place in code if place not in skipped))
        before = len(skipped)
        for place in reversed(code):
            if names[place].unknown or wanted & (names[place].changes | _INDIRECT):
                skipped.discard(place)
            if place not in skipped:
                wanted |= names[place].reads
        if len(skipped) == before:
            return skipped


@lru_cache(maxsize=512)
def _names(source: str) -> _Names:
    names = _Names(reads=_words(" ".join(_MAGIC.findall(source))))
    try:
        # The compiler warns of dubious code, and silencing it is not safe in two threads at once.
        with _parsing, warnings.catch_warnings(action="ignore"):
            if len(source) > 50_000:
                raise ValueError
            statements = ast.parse(_MAGIC.sub("", source)).body
            tables = [symtable.symtable(ast.unparse(statement), "", "exec") for statement in statements]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return _Names(reads_later=_words(source) - {"_"}, unknown=True)
    if _SHARED_GENERATOR.search(source):
        names.reads_later.add(_SHARED_GENERATOR.pattern)
        names.changes.add(_SHARED_GENERATOR.pattern)
    bound: set[str] = set()
    for statement, table in zip(statements, tables, strict=True):
        symbols = table.get_symbols()
        assigned = {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}
        mutated = _mutated(statement)
        names.reads |= {s.get_name() for s in symbols if s.is_referenced() or s.get_name() in mutated} - bound
        names.reads_later |= _globals_within(table)
        names.changes |= assigned | mutated
        if isinstance(statement, ast.Assign | ast.FunctionDef | ast.Import | ast.ImportFrom):
            bound |= assigned
        if isinstance(statement, ast.ImportFrom) and statement.names[0].name == "*":
            names.unknown = True
    return names


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def _globals_within(table: symtable.SymbolTable) -> set[str]:
    return {
        name
        for child in table.get_children()
        for name in {s.get_name() for s in child.get_symbols() if s.is_global()} | _globals_within(child)
    }


def _mutated(statement: ast.stmt) -> set[str]:
    """Names whose objects it may alter or delete: x[0] = 1, x += 1, x.sort(), rng.normal(), inplace=True."""
    targets: list[ast.AST] = []
    for_no_result = {node.value for node in ast.walk(statement) if isinstance(node, ast.Expr)}
    for node in ast.walk(statement):
        if isinstance(node, ast.Subscript | ast.Attribute) and not isinstance(node.ctx, ast.Load):
            targets.append(node)
        elif isinstance(node, ast.AugAssign):
            targets.append(node.target)
        elif isinstance(node, ast.Global):
            targets += [ast.Name(name) for name in node.names]
        elif isinstance(node, ast.Delete):
            targets += node.targets
        elif isinstance(node, ast.Name) and "rng" in node.id and isinstance(node.ctx, ast.Load):
            targets.append(node)
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            mutators = _ALWAYS_MUTATORS | (_MUTATORS if node in for_no_result else set())
            if node.func.attr in mutators or any(word.arg == "inplace" for word in node.keywords):
                targets += [node.func, *node.args[: node.func.attr == "shuffle"]]
            targets += [word.value for word in node.keywords if word.arg == "out"]
    return {name for target in targets if (name := _root(target))}


def _root(node: ast.AST) -> str | None:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None

"""Parts of the reference as one module that needs nothing else.

The module is cut from the installed source. It has the top-level statements that the chosen names
can reach, word for word with their comments, and each file comes after those that it imports.
"""

from __future__ import annotations

import ast
import symtable
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

from .. import __version__
from ..errors import PureregError, choice

PACKAGE = Path(__file__).parent.parent
# What each name stands for: a module, and what a user calls in it.
CONTENTS = {
    "matrix": (
        "matrix.checked",
        ["transpose", "identity", "multiply", "determinant", "inverse", "solve"],
    ),
    "running_fit": ("methods.running_fit", ["RunningFit"]),
    "least_squares": ("methods.least_squares", ["least_squares"]),
    "ridge": ("methods.ridge", ["ridge"]),
    "lasso": ("methods.lasso", ["lasso"]),
    "stagewise": ("methods.stagewise", ["stagewise"]),
    "locally_weighted": ("methods.locally_weighted", ["locally_weighted"]),
    "cross_validation": ("methods.cross_validation", ["cross_validation"]),
}


@dataclass(eq=False)
class Statement:
    """A top-level statement, or one name of an import."""

    text: str
    defines: set[str]
    uses: set[str]
    # Two statements may define one name only if they have the same meaning.
    meaning: str
    is_import: bool = False  # from the standard library
    origin: tuple[str, str] | None = None  # the module and name, of an import from the package
    obstacle: str = ""  # why it cannot be bundled


@dataclass
class Module:
    docstring: str
    statements: list[Statement]


def bundle(names: Sequence[str]) -> str:
    """The source of one module that holds these keys of CONTENTS."""
    chosen = sorted({choice(name, "name", tuple(CONTENTS)) for name in names})
    wanted = [(CONTENTS[name][0], member) for name in chosen for member in CONTENTS[name][1]]
    return heading(chosen) + joined(reachable(wanted, PACKAGE))


def heading(names: list[str]) -> str:
    return (
        f'"""Exact regression from purereg {__version__}, as one module.\n\n'
        f'Written by: purereg bundle {" ".join(names)}\n"""\n\n'
        f'__version__ = "{__version__}"\n\n'
    )


def reachable(wanted: list[tuple[str, str]], package: Path) -> dict[str, Module]:
    """The modules that these (module, name) pairs need, each with only the statements needed."""
    modules: dict[str, Module] = {}
    needed: set[Statement] = set()
    built_ins: dict[str, str] = {}  # each name that a module uses and does not define

    def need_name(module: str, name: str, may_be_built_in: bool = False) -> None:
        if module not in modules:
            modules[module] = read_module(module, package)
        statements = modules[module].statements
        if not any(name in statement.defines for statement in statements):
            if not may_be_built_in:
                raise PureregError(f"{module} has no {name} to bundle. Install purereg again.")
            built_ins[name] = module
        for statement in statements:
            # A statement that defines nothing is there for its effect.
            if name in statement.defines or not statement.defines:
                need_statement(module, statement)

    def need_statement(module: str, statement: Statement) -> None:
        if statement in needed:
            return
        if statement.obstacle:
            raise PureregError(f"{module} cannot be bundled: {statement.obstacle}")
        needed.add(statement)
        if statement.origin:
            need_name(*statement.origin)
        for name in sorted(statement.uses):
            need_name(module, name, may_be_built_in=True)

    for module, name in wanted:
        need_name(module, name)
    for each in modules.values():
        each.statements = [statement for statement in each.statements if statement in needed]
    check_names(modules, built_ins)
    return in_import_order(modules)


def check_names(modules: dict[str, Module], built_ins: dict[str, str]) -> None:
    """Refuse a name that means two things, since one module can give it only one meaning."""
    first_uses = {name: (module, "built in") for name, module in built_ins.items()}
    for module in modules:
        for statement in modules[module].statements:
            for name in sorted(statement.defines) if statement.text else []:
                other, meaning = first_uses.setdefault(name, (module, statement.meaning))
                if meaning != statement.meaning:
                    raise PureregError(
                        f"{name} means one thing in {other} and another in {module}, so they "
                        "cannot share a module. Bundle them apart, or rename one."
                    )


def in_import_order(modules: dict[str, Module]) -> dict[str, Module]:
    imports = {
        name: [statement.origin[0] for statement in module.statements if statement.origin]
        for name, module in modules.items()
    }
    return {name: modules[name] for name in TopologicalSorter(imports).static_order()}


def joined(modules: dict[str, Module]) -> str:
    """The imports from the standard library, and then each module under a rule with its path."""
    imports = set()
    sections = []
    for name, module in modules.items():
        imports |= {statement.text for statement in module.statements if statement.is_import}
        code = "".join(each.text for each in module.statements if not each.is_import)
        if code:
            rule = f"# ---- purereg/{name.replace('.', '/')}.py ".ljust(100, "-")
            sections.append(f"\n\n{rule}\n{module.docstring}\n{code.lstrip()}")
    return "".join(sorted(imports)) + "".join(sections)


def read_module(name: str, package: Path) -> Module:
    path = package.joinpath(*name.split(".")).with_suffix(".py")
    if not path.is_file():
        raise PureregError(f"{path} is missing. Bundle from an install that has its source files.")
    with path.open(encoding="utf-8") as file:
        lines = file.readlines()
    tree = ast.parse("".join(lines))
    module = Module("", [])
    start = 0  # the comments and blank lines above a statement belong to it
    for node in tree.body:
        text = "".join(lines[start : node.end_lineno])
        if start == 0 and ast.get_docstring(tree):
            module.docstring = text
        elif isinstance(node, (ast.Import, ast.ImportFrom)):
            module.statements.extend(imported_names(node, name))
        elif isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            for inner in node.orelse:  # the first branch is only for type checkers, and never runs
                text = textwrap.dedent("".join(lines[inner.lineno - 1 : inner.end_lineno]))
                module.statements.append(definition(inner, "\n" + text, name))
        else:
            module.statements.append(definition(node, text, name))
        start = node.end_lineno or start
    return module


def imported_names(node: ast.Import | ast.ImportFrom, module: str) -> Iterator[Statement]:
    for alias in node.names:
        name = alias.asname or alias.name.split(".")[0]
        if isinstance(node, ast.Import):
            text = f"import {ast.unparse(alias)}\n"
            yield Statement(text, {name}, set(), meaning=text, is_import=True)
        elif not node.level:
            text = f"from {node.module} import {ast.unparse(alias)}\n"
            yield Statement(
                text, {name}, set(), meaning=f"{node.module}.{alias.name}", is_import=True
            )
        else:
            parent = f"purereg.{module}".rpartition(".")[0]
            home = resolve_name("." * node.level + (node.module or ""), parent)
            home = home.removeprefix("purereg.")
            text = "" if name == alias.name else f"\n{name} = {alias.name}\n"
            obstacle = "" if node.module else f"import the names in {alias.name}, not the module."
            meaning = f"{home}.{alias.name}"
            yield Statement(text, {name}, set(), meaning, False, (home, alias.name), obstacle)


def definition(node: ast.stmt, text: str, module: str) -> Statement:
    scope = symtable.symtable(text, module, "exec")
    defines = {symbol.get_name() for symbol in scope.get_symbols() if is_bound(symbol)}
    statement = Statement(text, defines, global_names(scope), meaning=module)
    if any(isinstance(inner, ast.ImportFrom) and inner.level for inner in ast.walk(node)):
        statement.obstacle = f"move the import within line {node.lineno} to the top of the file."
    return statement


def is_bound(symbol: symtable.Symbol) -> bool:
    return symbol.is_assigned() or symbol.is_imported()


def global_names(scope: symtable.SymbolTable) -> set[str]:
    """The names that this scope, and those inside it, may look up in the module."""
    names = {
        symbol.get_name()
        for symbol in scope.get_symbols()
        if symbol.is_referenced() and (symbol.is_global() or scope.get_type() == "module")
    }
    return names.union(*map(global_names, scope.get_children()))

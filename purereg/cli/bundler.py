"""Parts of the reference as one module that needs nothing else.

The module is cut from the installed source. It has the top-level statements that the chosen names
can reach, word for word with their comments, and each file comes after those that it imports.
"""

from __future__ import annotations

import ast
import re
import symtable
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from itertools import groupby
from pathlib import Path

from .. import __version__, matrix
from ..errors import PureregError, choice

PACKAGE = Path(__file__).parent.parent
# What each name stands for: what a user calls, and the module that has it.
CONTENTS = {
    "matrix": dict.fromkeys(matrix.__all__, "matrix.checked"),
    "least_squares": {"least_squares": "methods.least_squares"},
    "summary": {"summary": "methods.summary"},
    "locally_weighted": {"locally_weighted": "methods.locally_weighted"},
    "ridge": {"ridge": "methods.ridge"},
    "cross_validation": dict.fromkeys(
        ["cross_validation", "k_folds", "random_splits"], "methods.cross_validation"
    ),
    "ridge_cv": {"ridge_cv": "methods.ridge_cv"},
    "stagewise": {"stagewise": "methods.stagewise"},
    "lasso": {"lasso": "methods.lasso"},
    "running_fit": {"RunningFit": "methods.running_fit"},
    "running_summary": {"RunningFit": "methods.running_fit", "running_summary": "methods.summary"},
}
NAMES = (*CONTENTS, "all")
ERRORS = dict.fromkeys(["PureregError", "DataError", "SingularMatrixError"], "errors")
HEADING = '''"""Exact regression from purereg {version}, as one module.

Written by: purereg bundle {names}

It needs nothing else. Save it as fit.py, say, and import any name in `__all__` from `fit`. Then:

{examples}
"""

{imports}
__version__ = "{version}"
__all__ = (
{members})
'''
# In one module these two flags can be constants, which spares a board's heap.
FLAGS = re.compile("TYPE_CHECKING = False\nMICROPYTHON = (.*)")
AS_CONSTANTS = r'''
def const(value: int) -> bool:
    """MicroPython's compiler puts the value in place of this call, and drops what it rules out."""
    return value == 1 and \1


TYPE_CHECKING = const(0)
MICROPYTHON = const(1)
del const'''
FOR_CHECKERS = "if TYPE_CHECKING:"
FOR_ANNOTATIONS = "if not TYPE_CHECKING and not MICROPYTHON:"  # a board never evaluates them
# A paragraph of examples ends at a blank line, or with its docstring.
EXAMPLE = re.compile(r'^ *>>> .*?(?=\n\n|\n *""")', re.MULTILINE | re.DOTALL)
EXAMPLES_IMPORT = re.compile(r" *>>> from purereg.*\n")


@dataclass(eq=False)
class Statement:
    """A top-level statement, or one name of an import."""

    text: str
    defines: set[str]
    uses: set[str]
    # Two statements may define one name only if they have the same meaning.
    meaning: str
    is_import: bool = False  # from the standard library
    origin: str = ""  # the module, of an import from the package
    guard: str = ""  # the `if` that it stands under, when only type checkers or only Python see it


@dataclass
class Module:
    docstring: str
    statements: list[Statement]


def bundle(names: Sequence[str]) -> str:
    """The source of one module that holds these keys of CONTENTS, or "all" of them."""
    asked = sorted({choice(name, "name", NAMES) for name in names})
    chosen = [CONTENTS[name] for name in CONTENTS if name in asked or "all" in asked]
    homes = {member: home for each in [*chosen, ERRORS] for member, home in each.items()}
    imports, code = joined(reachable(homes, PACKAGE))
    code = FLAGS.sub(AS_CONSTANTS, EXAMPLES_IMPORT.sub("", code))
    call = re.compile(rf"\b({'|'.join(homes)})\(")
    examples = [textwrap.dedent(each) for each in EXAMPLE.findall(code) if call.search(each)]
    heading = HEADING.format(
        version=__version__,
        names=" ".join(asked),
        examples="\n\n".join(examples),
        imports=imports,
        members="".join(f'    "{member}",\n' for member in sorted(homes)),
    )
    return heading + code


def reachable(homes: dict[str, str], package: Path) -> dict[str, Module]:
    """The modules that these names need, each with only the statements needed."""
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
            if (name in statement.defines or not statement.defines) and statement not in needed:
                needed.add(statement)
                if statement.origin:
                    need_name(statement.origin, name)
                for used in sorted(statement.uses):
                    need_name(module, used, may_be_built_in=True)

    for name, module in homes.items():
        need_name(module, name)
    for each in modules.values():
        keep_only(needed, each)
    check_names(modules, built_ins)
    return in_import_order(modules)


def keep_only(needed: set[Statement], module: Module) -> None:
    """A type may quote a class that no code needs. A stand-in spares a board's heap."""
    kept = [statement for statement in module.statements if statement in needed]
    types = "".join(statement.text for statement in kept if statement.guard)
    for statement in module.statements:
        for name in statement.defines if statement not in needed else []:
            if f'"{name}"' in types:
                text = f"from typing import Any as {name}  # left out of this bundle\n"
                kept.append(replace(statement, text=text, guard=FOR_CHECKERS))
    module.statements = kept


def check_names(modules: dict[str, Module], built_ins: dict[str, str]) -> None:
    """Refuse a name that means two things, since one module can give it only one meaning."""
    first_uses = {name: (module, "built in") for name, module in built_ins.items()}
    for module in modules:
        for statement in modules[module].statements:
            for name in sorted(statement.defines) if statement.text else []:
                other, meaning = first_uses.setdefault(name, (module, statement.meaning))
                if meaning != statement.meaning and other != module:
                    raise PureregError(
                        f"{name} means one thing in {other} and another in {module}, so they "
                        "cannot share a module. Bundle them apart, or rename one."
                    )


def in_import_order(modules: dict[str, Module]) -> dict[str, Module]:
    imports = {
        name: [statement.origin for statement in module.statements if statement.origin]
        for name, module in modules.items()
    }
    return {name: modules[name] for name in TopologicalSorter(imports).static_order()}


def joined(modules: dict[str, Module]) -> tuple[str, str]:
    """The imports from the standard library, and each module's code under a rule with its path."""
    imports = set()
    written = set()
    sections = ""
    for name, module in modules.items():
        code = ""
        for guard, statements in groupby(module.statements, lambda statement: statement.guard):
            block = ""
            for statement in statements:
                if statement.is_import and not guard:
                    imports.add(statement.text)
                elif not statement.is_import or statement.text not in written:
                    written.add(statement.text)
                    block += statement.text
            if guard and block:
                block = f"\n{guard}\n{textwrap.indent(block, '    ')}"
            code += block
        if code:
            rule = f"# ---- purereg/{name.replace('.', '/')}.py ".ljust(100, "-")
            sections += f"\n\n{rule}\n{module.docstring}\n{code.lstrip()}"
    return "".join(sorted(imports)), sections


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
        elif isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            branches = {FOR_CHECKERS: node.body, FOR_ANNOTATIONS: node.orelse}
            for guard, branch in branches.items():
                for inner in branch:
                    text = textwrap.dedent("".join(lines[inner.lineno - 1 : inner.end_lineno]))
                    for statement in statements_of(inner, text, name):
                        statement.guard = guard
                        statement.uses.add("TYPE_CHECKING")
                        module.statements.append(statement)
        else:
            module.statements.extend(statements_of(node, text, name))
        start = node.end_lineno or start
    return module


def statements_of(node: ast.stmt, text: str, module: str) -> Iterator[Statement]:
    if not isinstance(node, (ast.Import, ast.ImportFrom)):
        yield definition(node, text, module)
        return
    for alias in node.names:
        name = alias.asname or alias.name.split(".")[0]
        if isinstance(node, ast.Import):
            text = f"import {ast.unparse(alias)}\n"
            yield Statement(text, {name}, set(), meaning=text, is_import=True)
        elif not node.level:
            text = f"from {node.module} import {ast.unparse(alias)}\n"
            yield Statement(text, {name}, set(), f"{node.module}.{alias.name}", is_import=True)
        elif node.module and name == alias.name:
            parent = f"purereg.{module}".rpartition(".")[0]
            home = resolve_name("." * node.level + node.module, parent).removeprefix("purereg.")
            yield Statement("", {name}, set(), meaning=home, origin=home)
        else:
            raise obstacle(module, node, "import names as they are, and not the module")


def definition(node: ast.stmt, text: str, module: str) -> Statement:
    scope = symtable.symtable(text, module, "exec")
    defines = {symbol.get_name() for symbol in scope.get_symbols() if is_bound(symbol)}
    uses = global_names(scope)
    for inner in ast.walk(node):
        if isinstance(inner, ast.ImportFrom) and inner.level:
            raise obstacle(module, inner, "move the import to the top of the file")
        # Python does not look up the names in a quoted annotation, but a type checker does.
        annotation = getattr(inner, "annotation", None) or getattr(inner, "returns", None)
        if annotation:
            uses.update(re.findall(r"\w+", ast.unparse(annotation)))
    return Statement(text, defines, uses, meaning=module)


def obstacle(module: str, node: ast.stmt, remedy: str) -> PureregError:
    return PureregError(f"{module} cannot be bundled. In line {node.lineno}, {remedy}.")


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

"""Stands in for a student's module, and loads it without the student's own main program."""

# Running the student's statements is this file's job.
# ruff: noqa: S102

import ast as _ast
import contextlib as _contextlib
import io as _io
import sys as _sys

_DEFINITIONS = (_ast.FunctionDef, _ast.AsyncFunctionDef, _ast.ClassDef)


def _names_in(statement: _ast.stmt) -> "set[str]":
    """Returns every name that a statement uses. `open(0)` counts as `stdin`."""
    names = set()
    for node in _ast.walk(statement):
        if isinstance(node, _ast.Name):
            names.add(node.id)
        elif isinstance(node, _ast.Attribute):
            names.add(node.attr)
        elif isinstance(node, _ast.Call) and _ast.dump(node).startswith(_OPEN_STDIN):
            names.add("stdin")
    return names


_OPEN_STDIN = "Call(func=Name(id='open', ctx=Load()), args=[Constant(value=0"


def _readers(statements: "list[_ast.stmt]") -> "set[str]":
    """Returns the names that read input, directly or through one another."""
    readers = {"input", "stdin"}
    uses = {s.name: _names_in(s) for s in statements if isinstance(s, _DEFINITIONS)}
    while found := {name for name, used in uses.items() if used & readers} - readers:
        readers |= found
    return readers


def _load(path: str) -> None:
    """Runs the definitions, and the other statements as far as they need no input."""
    with open(path, "rb") as source:
        statements = _ast.parse(source.read(), path).body
    readers = _readers(statements)
    flags = 0
    for statement in statements:
        code = compile(_ast.Module([statement], []), path, "exec", flags)
        if isinstance(statement, (*_DEFINITIONS, _ast.Import, _ast.ImportFrom)):
            exec(code, globals())
            # An import from `__future__` holds for the statements after it.
            flags |= getattr(globals().get("annotations"), "compiler_flag", 0)
        elif not _names_in(statement) & readers:
            # Such a statement may use a value that the main program would have read.
            with _contextlib.suppress(Exception, SystemExit):
                exec(code, globals())


with _contextlib.redirect_stdout(_io.StringIO()):
    _real_stdin, _sys.stdin = _sys.stdin, _io.StringIO()
    try:
        _load(__file__[: -len(".py")] + "_source.py")
    finally:
        _sys.stdin = _real_stdin

"""Prints a mark before each line of a student's program. `trail.rs` reads the marks."""

import contextlib
import os
import reprlib
import sys
from types import FrameType
from typing import Any


def start(top: FrameType, lines: "dict[int, tuple[str, list[str]]]", most_steps: int) -> None:
    """Traces the file that `top` runs. `lines` has the mark and the variables of each line."""
    file = top.f_code.co_filename
    short = reprlib.Repr()
    short.maxstring = short.maxother = 42
    short.maxlist = short.maxtuple = 8
    steps = 0

    def shown(frame: FrameType, name: str) -> str:
        code = frame.f_code
        is_local = name in code.co_varnames + code.co_cellvars
        for scope in (frame.f_locals, {} if is_local else frame.f_globals):
            if name in scope:
                value = scope[name]
                is_plain = isinstance(value, (int, float, str, list, tuple, dict, set))
                return f"\2{name}={short.repr(value)}" if is_plain or value is None else ""
        return f"\2{name}=?"

    def mark(frame: FrameType, is_resumed: bool) -> None:
        nonlocal steps
        # The line that starts this tracer comes before the program's own.
        if frame.f_code.co_filename != file or frame.f_lineno - 1 not in lines:
            return
        text, names = lines[frame.f_lineno - 1]
        if is_resumed:
            text = "r" + text[1:]
        for name in names:
            with contextlib.suppress(Exception):
                text += shown(frame, name)
        sys.stdout.write(f"\1{text}\3")
        sys.stdout.flush()
        steps += 1
        if steps == most_steps:
            os._exit(0)

    def trace(frame: FrameType, event: str, _: object) -> Any:
        # A comprehension or a lambda is part of the line that holds it.
        name = frame.f_code.co_name
        if frame.f_code.co_filename != file or (name.startswith("<") and name != "<module>"):
            return None
        if event == "line":
            mark(frame, is_resumed=False)
        elif event == "return" and frame.f_back:
            mark(frame.f_back, is_resumed=True)
        return trace

    sys.settrace(trace)
    top.f_trace = trace

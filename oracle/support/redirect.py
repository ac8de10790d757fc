"""Gives a program the standard streams when it opens a data file of its author's."""

from __future__ import annotations

import builtins
import io
import os
import sys

_real_open = io.open
# Modules that open a file on the program's behalf.
_CALLERS = {"__main__", "pathlib", "pathlib._local", "codecs", "fileinput"}


def _stream_for(path: str, mode: str) -> str | None:
    if path.startswith(("/dev/", "/proc/", "/sys/")) or path.endswith(".py"):
        return None
    if "r" in mode:
        made_by_the_program = not os.path.isabs(path) and os.path.exists(path)
        return None if made_by_the_program else "/dev/stdin"
    return "/dev/stdout" if "out" in os.path.basename(path).lower() else None


def _open(file: object, mode: str = "r", *rest: object, **options: object) -> object:
    # Python itself has no frame when it opens the source to print a traceback.
    caller = sys._getframe().f_back
    name = caller.f_globals.get("__name__") if caller else None
    if name in _CALLERS and isinstance(file, (str, os.PathLike)):
        path = os.fsdecode(file)
        if stream := _stream_for(path, mode):
            os.write(2, f"\x01redirected {path}\n".encode(errors="replace"))
            file = stream
    return _real_open(file, mode, *rest, **options)  # type: ignore[call-overload]


def install(own_files: str | None, folders: str) -> None:
    """Last on the path, the author's other files cannot hide the standard library."""
    if own_files:
        sys.path.insert(0, own_files)
    sys.path.extend(filter(None, folders.split("\n")))
    if "BANRYE_PLAIN_FILES" not in os.environ:
        builtins.open = io.open = _open  # type: ignore[assignment]

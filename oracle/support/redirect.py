"""Gives a program the standard streams when it opens a data file of its author's."""

from __future__ import annotations

import atexit
import builtins
import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType

_real_open = io.open
# Modules that open a file on the program's behalf.
_CALLERS = {"__main__", "pathlib", "pathlib._local", "codecs", "fileinput"}
# What the user has let the program open, and the file that the problem takes the output from.
_ALLOWED = tuple(os.environ.get("BANRYE_ALLOWED", "").splitlines())
# The files that this case has opened for writing.
_written: set[str] = set()


def _is_input(path: str) -> bool:
    made_by_the_program = not os.path.isabs(path) and os.path.exists(path)
    return not made_by_the_program and not path.endswith(".py")


def _becomes_standard_output(caller: FrameType) -> bool:
    """Whether the call under way is that of `sys.stdout = open(...)`."""
    import dis

    later = (step for step in dis.get_instructions(caller.f_code) if step.offset > caller.f_lasti)
    stores = (step.argval for step in later if step.opname.startswith("STORE_"))
    return next(stores, None) == "stdout"


def _report(path: str) -> None:
    os.write(2, f"\x01redirected {path}\n".encode(errors="replace"))


def _take_if_standard_output(path: str) -> None:
    """A file is the program's own, unless the program has left it as sys.stdout."""
    _written.discard(path)
    stream = sys.stdout
    if getattr(stream, "name", None) != path or os.path.islink(path):
        return
    if not stream.closed:
        stream.flush()
        os.dup2(1, stream.fileno())
    _report(path)
    with _real_open(path, "rb") as written, _real_open(1, "wb", closefd=False) as output:
        output.write(written.read())


def _stand_in(path: str, mode: str, caller: FrameType) -> str:
    if path.startswith(("/dev/", "/proc/", "/sys/")):
        return path
    is_allowed = f"{path}/".startswith(_ALLOWED)
    if "r" in mode:
        if is_allowed or not _is_input(path):
            return path
        _report(path)
        return "/dev/stdin"
    if "/" in path and not is_allowed and _becomes_standard_output(caller):
        path = os.path.basename(path)
    is_named_by_the_problem = is_allowed and not os.path.isabs(path)
    if path not in _written and not is_named_by_the_problem:
        _written.add(path)
        atexit.register(_take_if_standard_output, path)
    return path


def _open(file: object, mode: str = "r", *rest: object, **options: object) -> object:
    # Python itself has no frame when it opens the source to print a traceback.
    caller = sys._getframe().f_back
    is_own = caller and caller.f_globals.get("__name__") in _CALLERS
    if caller and is_own and isinstance(file, (str, os.PathLike)):
        file = _stand_in(os.fsdecode(file), mode, caller)
    return _real_open(file, mode, *rest, **options)  # type: ignore[call-overload]


def _size(file: str | os.PathLike[str]) -> int:
    return os.stat(_stand_in(os.fsdecode(file), "r", sys._getframe(1))).st_size


def install(own_files: str | None, folders: str) -> None:
    """Last on the path, the author's other files cannot hide the standard library."""
    if driver := os.environ.get("BANRYE_DRIVER"):
        with _real_open(driver, "rb") as code:
            exec(compile(code.read(), "<banrye>", "exec"), {"__name__": "banrye_driver"})
    if own_files:
        sys.path.insert(0, own_files)
    sys.path.extend(filter(None, folders.split("\n")))
    if "BANRYE_PLAIN_FILES" not in os.environ:
        builtins.open = io.open = _open  # type: ignore[assignment]
        os.path.getsize = _size  # type: ignore[assignment]

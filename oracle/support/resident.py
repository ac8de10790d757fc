"""Makes one interpreter look new to each case: a fresh __main__, clean streams on 0 and 1."""

from __future__ import annotations

import atexit
import builtins
import gc
import os
import sys
from io import BufferedReader, BufferedWriter, FileIO, TextIOWrapper
from os import dup2, read, write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType

_REQUESTS, _REPLIES = 198, 199
_Module = type(sys)


def _reply(status: int, kilobytes: int = 0) -> None:
    write(_REPLIES, status.to_bytes(4, "little", signed=True) + kilobytes.to_bytes(4, "little"))


def _exit_status(error: BaseException | None) -> int:
    if error is None:
        return 0
    if not isinstance(error, SystemExit):
        sys.__excepthook__(type(error), error, error.__traceback__)
        return 1
    if error.code is None or isinstance(error.code, int):
        return (error.code or 0) & 255
    write(2, f"{error.code}\n".encode(errors="replace"))
    return 1


def _join_threads() -> bool:
    """Waits as Python does at exit. Says whether that has left the interpreter unfit for more."""
    threading = sys.modules.get("threading")
    if threading is None:
        return False
    # A pool that was never shut down ends only through these, and they can run but once.
    has_pools = threading.active_count() > 1 and bool(threading._threading_atexits)
    for shut_down in reversed(threading._threading_atexits) if has_pools else ():
        shut_down()
    while threading.active_count() > 1:
        waiting = [thread for thread in threading.enumerate()[1:] if not thread.daemon]
        if not waiting:
            return has_pools or threading.active_count() > 1
        waiting[0].join()
    return has_pools


def _has_children() -> bool:
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return False
    return True


def _flush(stream: object) -> None:
    try:  # noqa: SIM105 (contextlib.suppress costs more than the flush)
        stream.flush()  # type: ignore[attr-defined]
    except (AttributeError, ValueError, OSError):
        pass


def _depth_below(frame: FrameType) -> int:
    """What our own calls take of the recursion limit. Before 3.12, a call through C counts too."""
    frames = 0
    while frame.f_back:
        frames, frame = frames + 1, frame.f_back
    return frames + (frames > 0 and sys.version_info < (3, 12))


def _new_stdout() -> TextIOWrapper:
    return TextIOWrapper(BufferedWriter(FileIO(1, "w", False)), "utf-8", None, "\n")


def _is_as_new(stdout: TextIOWrapper) -> bool:
    """Once flushed, a stream that was only written to is as good as a new one, and cheaper."""
    return stdout.buffer is not None and not stdout.closed and not vars(stdout)


class Server:
    """The harness calls begin, runs the program in the globals it returns, and calls finish."""

    def __init__(self, argv: list[str], forks: bool, collect: Callable[[], object] | None) -> None:
        self.argv = argv
        self.forking = forks
        self.collect = collect
        # A program may close its streams, so they are put back for each case.
        self.descriptors = [(os.dup(number), number) for number in range(3)]
        self.builtins = dict(vars(builtins))
        self.builtin_values = list(self.builtins.values())
        self.stdout = _new_stdout()
        self.recursion_limit = sys.getrecursionlimit() + _depth_below(sys._getframe())
        sys.setrecursionlimit(self.recursion_limit)
        self.stderr = sys.stderr
        self.globals: dict[str, object] = {}
        # What exists now is never garbage, so no collection need look at it.
        if hasattr(gc, "freeze"):
            gc.freeze()
        _reply(0)

    def begin(self) -> dict[str, object] | None:
        """Waits for a case. None means that there are no more."""
        while read(_REQUESTS, 1):
            if self.forking and (child := os.fork()):
                _, status, usage = os.wait4(child, 0)
                if os.WIFEXITED(status) and _has_children():
                    os._exit(os.WEXITSTATUS(status))
                _reply(os.waitstatus_to_exitcode(status), usage.ru_maxrss)
                continue
            return self._fresh_main()
        return None

    def _fresh_main(self) -> dict[str, object]:
        for saved, number in self.descriptors:
            dup2(saved, number)
        stdin = TextIOWrapper(BufferedReader(FileIO(0, "r", False)), "utf-8", None, "\n")
        if not _is_as_new(self.stdout):
            self.stdout = _new_stdout()
        vars(sys).update(
            stdin=stdin,
            __stdin__=stdin,
            stdout=self.stdout,
            __stdout__=self.stdout,
            stderr=self.stderr,
            argv=self.argv[:],
        )
        main = sys.modules["__main__"] = _Module("__main__")
        self.globals = vars(main)
        self.globals.update(__file__=self.argv[0], __builtins__=builtins)
        return self.globals

    def finish(self, error: BaseException | None, report: Callable[[], None] | None) -> None:
        """Does what Python does at exit, then answers the harness."""
        names = builtins.__dict__
        if list(names.values()) != self.builtin_values:
            names.clear()
            names.update(self.builtins)
        status = _exit_status(error)
        is_spent = _join_threads()
        atexit._run_exitfuncs()
        if report:
            report()
        sys.setrecursionlimit(self.recursion_limit)
        if sys.stdout is not self.stdout:
            _flush(sys.stdout)
        _flush(self.stdout)
        # Files that the program left open are flushed as they are freed, and may close 0 or 1.
        sys.stdin = sys.stdout = self.stdout
        self.globals.clear()
        if self.collect:
            self.collect()
        _flush(self.stdout)
        _flush(self.stderr)
        # The harness kills what a case has left running when this process ends.
        if self.forking or is_spent or _has_children():
            os._exit(status)
        _reply(status)

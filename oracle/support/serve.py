"""Serves cases in a Python other than banrye's own, as `src/python/mod.rs` does there."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Callable

from redirect import install
from resident import Server

mode, folders, file, *arguments = sys.argv[1:]
with open(file, "rb") as stream:
    source = stream.read()
# What runs before each case, and what reports after it.
prepare: Callable[[], object] | None = None
report: Callable[[], None] | None = None

if mode in ("blocks", "traced"):
    import tracing

    code, blocks = tracing.instrument(source, file)
    prepare, report = tracing.begin, tracing.report
    if mode == "blocks":
        sys.stdout.writelines(" ".join(map(str, lines)) + "\n" for lines in blocks)
        sys.exit()
else:
    code = compile(source, file, "exec", dont_inherit=True)
if mode == "forking":
    import ctypes
    import functools
    import signal

    # PR_SET_PDEATHSIG, so that a case does not outlive its server.
    prepare = functools.partial(ctypes.CDLL(None).prctl, 1, int(signal.SIGKILL))

# The program may have modules of these names.
for name in ("redirect", "resident", "tracing"):
    sys.modules.pop(name, None)
del sys.path[0]
install(os.path.dirname(file), folders)

# PyPy would close a file that the program left open at some later time, during another case.
leaves_files = sys.implementation.name == "pypy" and (b"open" in source or b"IO" in source)
server = Server([file, *arguments], mode == "forking", gc.collect if leaves_files else None)
while (names := server.begin()) is not None:
    error = None
    if prepare:
        prepare()
    try:
        exec(code, names)
    except BaseException as raised:
        error = raised.with_traceback(raised.__traceback__ and raised.__traceback__.tb_next)
    server.finish(error, report)

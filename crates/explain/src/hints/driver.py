"""Runs whichever edit of a program follows the input, so that no edit costs a process."""

from __future__ import annotations


def banrye_run() -> None:
    import os
    import signal
    import sys

    # The input, the source, and ten digits each for the source's length and the milliseconds.
    end = os.fstat(0).st_size - 20
    numbers = os.pread(0, 20, end)
    length, milliseconds = int(numbers[:10]), int(numbers[10:])
    source = os.pread(0, length, end - length)
    os.ftruncate(0, end - length)
    codes = vars(sys).setdefault("banrye_codes", {})
    if source not in codes:
        if len(codes) > 16:
            codes.clear()
        codes[source] = compile(source.decode(), "edit", "exec", dont_inherit=True)
    signal.signal(signal.SIGVTALRM, lambda *_: sys.exit(1))
    signal.setitimer(signal.ITIMER_VIRTUAL, milliseconds / 1000)
    try:
        exec(codes[source], globals())
    except Exception:
        # Printing a traceback would take longer than the run did.
        sys.exit(1)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


banrye_run()

"""Runs whichever edit of a program it is handed, so that no edit costs a process."""

from __future__ import annotations


def banrye_run() -> None:
    import os
    import signal
    import sys

    # Ten digits for the milliseconds, and then the source.
    edit = os.pread(196, os.fstat(196).st_size, 0)
    milliseconds, source = int(edit[:10]), edit[10:]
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

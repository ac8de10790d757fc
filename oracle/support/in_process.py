"""Runs a trusted program on text, inside the calling process."""

import functools
import io
import sys
from types import CodeType


@functools.cache
def _compiled(source: str) -> CodeType:
    return compile(source, "<program>", "exec")


def run(source: str, text: str) -> str:
    saved = sys.stdin, sys.stdout
    output = io.StringIO()
    sys.stdin, sys.stdout = io.TextIOWrapper(io.BytesIO(text.encode())), output
    try:
        exec(_compiled(source), {"__name__": "__main__"})
    finally:
        sys.stdin, sys.stdout = saved
    return output.getvalue()

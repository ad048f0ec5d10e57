"""Runs the binary. It ends when its standard input closes, and so cannot outlive Python."""

import contextlib
import json
import os
import subprocess
import sys
from collections.abc import Mapping
from typing import IO, Any, cast

from ._results import Error
from ._tables import Inputs

BINARY = os.path.join(os.path.dirname(__file__), "roclab.exe" if sys.platform == "win32" else "roclab")

Answer = dict[str, Any]
Process = subprocess.Popen[bytes]


def start(
    function: str,
    inputs: Inputs,
    query: dict[str, list[str]],
    environment: Mapping[str, str] | None = None,
    **fields: object,
) -> tuple[Process, Answer]:
    """Make a call, and leave the program running."""
    call = {"function": function, **inputs.describe(query), **fields}
    # In a group of its own, a workbench lives through the interrupt of another cell.
    process = subprocess.Popen(
        [BINARY, "python"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        pipesize=1 << 20,
        env=environment,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    sending, receiving = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)
    try:
        line = b""
        with contextlib.suppress(OSError):  # it has died, which is told below
            line = _converse(sending, receiving, json.dumps(call).encode() + b"\n", inputs.buffers)
        if not line.endswith(b"\n"):
            raise Error(f"roclab ended with status {process.wait()}. It may have run out of memory.", "internal")
        answer = json.loads(line)
        if "problem" in answer:
            raise Error(answer["detail"], **answer["problem"])
    except BaseException:
        with contextlib.suppress(OSError, subprocess.TimeoutExpired):
            sending.close()
            process.wait(1)  # on Windows, it has to delete its temporary files itself
        stop(process)
        raise
    return process, answer


def _converse(sending: IO[bytes], receiving: IO[bytes], call: bytes, buffers: list[memoryview]) -> bytes:
    """Send the call, then each piece of a buffer that is asked for. Returns the first line that asks for none."""
    message: bytes | memoryview = call
    while True:
        sending.write(message)
        sending.flush()
        line = receiving.readline()
        if not line[:1].isdigit():
            return line
        number, offset, size = map(int, line.split())
        message = buffers[number][offset : offset + size]


def stop(process: Process) -> None:
    with contextlib.suppress(OSError), process:  # which closes the pipes, and waits
        process.kill()


def ask(
    function: str,
    inputs: Inputs,
    query: dict[str, list[str]],
    environment: Mapping[str, str] | None = None,
    **fields: object,
) -> Answer:
    process, answer = start(function, inputs, query, environment, **fields)
    stop(process)
    return answer

"""The CLI in a pseudo-terminal, for its questions."""

import os
import pty
import select
import subprocess
from contextlib import suppress

from support.home import Result


def answer(home, arguments, question, typed):
    """Wait for the question, type the answer, and return the exit code and the whole screen."""
    return converse(home, arguments, [(question, typed)])


def converse(home, arguments, steps, env=None):
    """As `answer`, for several questions in turn. An answer may be a function of the process."""
    ours, theirs = pty.openpty()
    process = home.start(*arguments, env=env, stdin=theirs, stdout=theirs, stderr=theirs)
    os.close(theirs)
    screen, answered_at, steps = b"", 0, list(steps)
    try:
        while select.select([ours], [], [], 60)[0] and (chunk := os.read(ours, 4096)):
            screen += chunk
            if steps and steps[0][0].encode() in screen[answered_at:]:
                typed, answered_at = steps.pop(0)[1], len(screen)
                os.write(ours, ((typed(process) or "") if callable(typed) else typed).encode())
    except OSError:
        pass  # how Linux says that the other end has closed
    os.close(ours)
    return Result(process.wait(60), screen.decode().replace("\r\n", "\n"), "")


def watch(command, env, encoding="utf-8"):
    """All that a program shows on a terminal at which nobody types."""
    ours, theirs = pty.openpty()
    screen = b""
    with subprocess.Popen(command, env=env, stdin=subprocess.DEVNULL, stdout=theirs, stderr=theirs):
        os.close(theirs)
        with suppress(OSError):
            while chunk := os.read(ours, 65536):
                screen += chunk
    os.close(ours)
    return screen.decode(encoding)

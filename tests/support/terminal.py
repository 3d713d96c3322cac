"""The CLI in a pseudo-terminal, for its questions."""

import os
import pty

from support.home import Result


def answer(home, arguments, question, typed):
    """Wait for the question, type the answer, and return the exit code and the whole screen."""
    ours, theirs = pty.openpty()
    process = home.start(*arguments, stdin=theirs, stdout=theirs, stderr=theirs)
    os.close(theirs)
    screen = b""
    try:
        while chunk := os.read(ours, 4096):
            screen += chunk
            if typed and question.encode() in screen:
                os.write(ours, typed.encode())
                typed = ""
    except OSError:
        pass  # how Linux says that the other end has closed
    os.close(ours)
    return Result(process.wait(60), screen.decode().replace("\r\n", "\n"), "")

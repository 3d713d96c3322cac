"""The `skillback` program."""

import gc
import os
import sys


def main() -> None:
    arguments = sys.argv[1:]
    # A hook runs inside the agent's turn, and click alone would cost more than all of it.
    if arguments[:1] == ["hook"] and arguments[1:] and not {"-h", "--help"} & set(arguments):
        gc.disable()  # the process is too short-lived to gain from it
        from skillback.hooks.run import main as run_hook

        run_hook(arguments[1:])

    # We make many small objects and few cycles; the default would search them over and over.
    gc.set_threshold(50_000)
    if arguments in (["--help"], ["-h"]):
        from contextlib import suppress

        from skillback.cli.registry import help_text

        with suppress(BrokenPipeError):
            os.write(sys.stdout.fileno(), help_text().encode())
        return

    from skillback.cli.main import run

    code = run(arguments)
    gc.freeze()  # spares a last search through all of them at exit
    sys.exit(code)


if __name__ == "__main__":
    main()

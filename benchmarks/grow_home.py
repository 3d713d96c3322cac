"""A large home made of copies of a recorded home's Claude Code transcripts, each with new ids.

    python benchmarks/grow_home.py RECORDED_HOME /tmp/home --mb 500
    python benchmarks/grow_home.py RECORDED_HOME /tmp/home --mb 850 --one-file

Where a recording says `[trimmed]`, filler stands in, so that the conversation is 7% of the bytes,
as it was before trimming.
"""

import argparse
import itertools
import re
import shutil
from pathlib import Path

ID = re.compile(rb"([0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-|\b(?:msg|toolu|req)_)")
SESSION = re.compile(rb'"sessionId": ?"[^"]*"')
CONVERSATION = re.compile(rb'"type": ?"(?:user|assistant)"')
TRIMMED = b"[trimmed]"
FILLER = rb"Use the \"tool\" when the task calls for it, and read its result with care.\n"


def untrimmed(files: dict[str, bytes]) -> dict[str, bytes]:
    lines = [line for data in files.values() for line in data.splitlines()]
    conversation = sum(len(line) for line in lines if CONVERSATION.search(line))
    gaps = sum(line.count(TRIMMED) for line in lines)
    missing = conversation / 0.07 - sum(map(len, lines))
    filler = FILLER * int(missing / gaps / len(FILLER)) if gaps > len(files) else TRIMMED
    return {name: data.replace(TRIMMED, filler) for name, data in files.items()}


def renumbered(parts: list[bytes], copy: int) -> bytes:
    """`parts` alternates between text and the start of an id."""
    marked = parts.copy()
    marked[1::2] = [start + b"%04x" % copy for start in parts[1::2]]
    return b"".join(marked)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("recorded", type=Path)
    parser.add_argument("home", type=Path)
    parser.add_argument("--mb", type=int, default=500)
    parser.add_argument("--one-file", action="store_true", help="as one long session")
    given = parser.parse_args()
    source, projects = given.recorded / ".claude/projects", given.home / ".claude/projects"
    skip = shutil.ignore_patterns("projects")
    shutil.copytree(source.parent, projects.parent, ignore=skip, ignore_dangling_symlinks=True)
    files = {str(p.relative_to(source)): p.read_bytes() for p in sorted(source.rglob("*.jsonl"))}
    if given.one_file:
        main_threads = (item for item in files.items() if "agent-" not in item[0])
        files = {name: SESSION.sub(b'"sessionId":"long"', data) for name, data in main_threads}
    split = {name: ID.split(data.rstrip() + b"\n") for name, data in untrimmed(files).items()}
    written = 0
    for copy, (name, parts) in ((n, item) for n in itertools.count() for item in split.items()):
        folder, _, rest = name.partition("/")
        path = projects / ("long/long.jsonl" if given.one_file else f"{folder}/{copy}-{rest}")
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as file:
            written += file.write(renumbered(parts, copy))
        if written >= given.mb * 10**6:
            break
    print(f"{written / 1e6:.0f} MB in {projects}")


if __name__ == "__main__":
    main()

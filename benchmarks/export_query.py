"""Run the query of docs/export.md on ClickHouse's embedded engine, over exports from two homes.

usage: python benchmarks/export_query.py PYTHON
Run it with the test extra. PYTHON is an interpreter that has chdb, which is too large to be one.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(ROOT / "src"), str(ROOT / "tests")]

from support.collector import Collector, attributes  # noqa: E402
from support.home import PROGRAM, Home  # noqa: E402
from support.planted import stale_skill  # noqa: E402

# The columns that the query reads, with the types that the collector's exporter gives them.
TABLE = """CREATE TABLE otel.otel_logs (
    Timestamp DateTime64(9), ScopeName String, Body String,
    LogAttributes Map(LowCardinality(String), String)
) ENGINE = MergeTree ORDER BY Timestamp"""
ENGINE = """
import json, sys
from chdb.session import Session
session = Session()
for statement in json.load(sys.stdin):
    result = session.query(statement, "JSONEachRow")
print(result)
"""


def skillback(home: Home, collector: Collector, *arguments: str) -> str:
    variables = {"PATH": os.environ["PATH"], "OTEL_EXPORTER_OTLP_ENDPOINT": collector.url}
    return subprocess.check_output(
        [*PROGRAM, *arguments], env=variables | home.variables, cwd=home.project, text=True
    )


def fill(collector: Collector, folder: Path) -> None:
    """`export` fails for both people, `publish` for one, and `audit` was dismissed."""
    first, second = Home(folder / "first"), Home(folder / "second")
    second._sessions = 100  # the number seeds a session's ids
    stale_skill(first, "export", sessions=2)
    stale_skill(second, "export", sessions=1)
    stale_skill(first, "publish", sessions=4)
    second.claude().prompt("go").load(stale_skill(second, "publish", 0)).say("Done.").save()
    stale_skill(second, "audit")
    for home in (first, second):
        skillback(home, collector, "export", "--format", "otlp")
    (finding,) = json.loads(skillback(second, collector, "show", "audit", "--json"))["findings"]
    skillback(second, collector, "dismiss", finding["id"])
    for home in (first, second):
        skillback(home, collector, "export", "--format", "otlp", "--since", "all")
    skillback(first, collector, "export", "--format", "otlp", "--demo")


def table_rows(collector: Collector) -> list[str]:
    return [
        json.dumps(
            {
                "Timestamp": f"{record.time_unix_nano / 1e9:.3f}",
                "ScopeName": scope.name,
                "Body": record.body.string_value,
                "LogAttributes": {
                    name: value if isinstance(value, str) else json.dumps(value)
                    for name, value in attributes(record).items()
                },
            }
        )
        for scope, record in collector.records()
    ]


def main(python: str) -> None:
    page = (ROOT / "docs/export.md").read_text(encoding="utf-8")
    (query,) = re.findall(r"```sql\n(.*?)```", page, re.DOTALL)
    with tempfile.TemporaryDirectory() as folder, Collector() as collector:
        fill(collector, Path(folder).resolve())
        rows = table_rows(collector)
    insert = "\n".join(["INSERT INTO otel.otel_logs FORMAT JSONEachRow", *rows])
    statements = json.dumps(["CREATE DATABASE otel", TABLE, insert, query])
    answer = subprocess.check_output([python, "-c", ENGINE], input=statements, text=True).strip()
    print(f"{len(rows)} records stored. The query gives:\n{answer}")
    counts = [
        (row["skill"], *(int(row[n]) for n in ("people_hit", "people", "failed_uses", "uses")))
        for row in map(json.loads, answer.splitlines())
    ]
    if counts != [("export", 2, 2, 3, 3), ("publish", 1, 2, 4, 5)]:
        sys.exit("These are not the counts that the homes hold.")
    print("These are the counts that the homes hold.")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) == 2 else sys.exit(__doc__)

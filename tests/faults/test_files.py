"""The shared ways to write a file, under many writers and cut at any byte."""

import json
import os

import pytest
from faults.child import PAGE, Child, no_room
from faults.writes import EVENTS, near_a_pages_end

from skillback.common import temporaries
from skillback.common.files import create_atomic, write_atomic
from skillback.common.jsonl import append_jsonl, blank_lines, read_jsonl
from support.home import jsonl_rows

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
EVENT = ["event", "--skill", "deploy", "--event", "start"]


def test_many_writers_lose_no_line_and_sweep_away_no_file_of_each_other(home):
    folder = home.path / "shared"

    def writer(name):
        def write(_note):
            for number in range(40):
                append_jsonl(folder / "log.jsonl", [{"id": f"{name}.{number}", "pad": "x" * 3000}])
                write_atomic(folder / "state.json", json.dumps([name] * 500))
                if create_atomic(folder / f"{number}.txt", str(name)):
                    append_jsonl(folder / "won.jsonl", [{"number": number}])
                assert len(set(json.loads((folder / "state.json").read_bytes()))) == 1

        return Child(EVENT, prepare=write)

    assert [child.wait().code for child in list(map(writer, range(8)))] == [0] * 8
    assert len({row["id"] for row in jsonl_rows(folder / "log.jsonl")}) == 320
    assert sorted(row["number"] for row in jsonl_rows(folder / "won.jsonl")) == list(range(40))
    assert len(jsonl_rows(home.path / EVENTS)) == 8
    assert len(os.listdir(folder)) == 43


def test_an_append_that_finds_no_room_is_taken_back(home):
    near_a_pages_end(home, EVENTS)
    before = (home.path / EVENTS).read_bytes()
    assert "was not written" in Child(EVENT, prepare=no_room(PAGE)).wait().err
    assert (home.path / EVENTS).read_bytes() == before


def test_a_line_cut_at_any_byte_costs_no_other_line(home):
    whole, line = b'{"n":1}\n', '{"n":"café"}'.encode()
    for cut in range(1, len(line)):
        path = home.write("log.jsonl", whole + line[:cut])
        append_jsonl(path, [{"n": 3}])
        assert [row["n"] for _, row in read_jsonl(path)] == [1, 3]
        assert path.read_bytes().startswith(whole + line[:cut])  # it may be a person's edit


def test_a_whole_last_line_at_a_pages_end_is_kept(home):
    path = home.write("log.jsonl", '{"n":1}'.rjust(PAGE, "\n"))
    append_jsonl(path, [{"n": 2}])
    assert [row["n"] for _, row in read_jsonl(path)] == [1, 2]


def test_blanking_leaves_an_indented_record_and_a_broken_line_alone(home):
    path = home.write("log.jsonl", text := "\n" * (PAGE - 2) + '    {"n":1}\n  {"n":\n')
    blank_lines(path, lambda row: row.get("n") == 2)
    assert path.read_text() == text


def test_where_a_folder_cannot_be_locked_only_old_leftovers_go(home, monkeypatch):
    def refuse(*_, **__):
        raise OSError

    monkeypatch.setattr(temporaries, "take_lock", refuse)
    old, young = (home.write(f"work/.skillback-0000000{n}.tmp", "") for n in (1, 2))
    os.utime(old, (0, 0))
    write_atomic(home.path / "work/file", "")
    assert (old.exists(), young.exists()) == (False, True)


def test_a_link_with_a_leftovers_name_is_not_followed(home):
    kept = home.write("documents/letter.txt", "Dear")
    (home.project / ".skillback-00000000.tmp").symlink_to(kept.parent)
    write_atomic(home.project / "file", "")
    assert kept.exists() and os.listdir(home.project) == ["file"]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no device that is always full")
@pytest.mark.parametrize("command", [["uses", "--json"], ["--help"]])
def test_output_to_a_full_disk_is_one_clear_error(home, command):
    with open("/dev/full", "wb") as full:
        run = home.start(*command, stdout=full)
    error = run.communicate()[1].decode()
    assert run.returncode == 1 and "cannot write the output" in error and "Exception" not in error


@pytest.mark.parametrize("command", [["report", "--demo"], ["uses", "--json"], ["--help"]])
def test_a_closed_output_is_no_error(home, command):
    run = home.start(*command, stdout=None, preexec_fn=lambda: os.close(1))
    assert (run.communicate()[1], run.returncode) == (b"", 0)

import os
import stat

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillback.common.errors import SkillbackError
from skillback.common.files import read_text, stream_lines, write_atomic
from skillback.common.jsonl import append_jsonl, read_json, read_jsonl
from skillback.common.locks import FileLock, LockTimeout
from skillback.common.text import markdown_code, printable

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_text_reads_the_same_however_it_was_saved(home, encoding):
    path = home.write("note.md", "one — café\r\ntwo\r\n".encode(encoding))
    assert read_text(path) == "one — café\ntwo\n"


def test_a_named_pipe_is_refused_not_waited_for(home):
    os.mkfifo(home.path / "pipe")
    with pytest.raises(OSError, match="not a regular file"):
        read_text(home.path / "pipe")


def test_a_replaced_file_keeps_its_mode_and_its_link(home):
    real = home.write("dotfiles/settings.json", "old")
    real.chmod(0o640)
    link = home.path / "settings.json"
    link.symlink_to(real)
    write_atomic(link, "new")
    assert link.is_symlink()
    assert (real.read_text(), stat.S_IMODE(real.stat().st_mode)) == ("new", 0o640)
    assert os.listdir(real.parent) == ["settings.json"]


@pytest.mark.parametrize("encoding", ENCODINGS[:-1])
def test_appending_closes_a_cut_line_and_keeps_the_encoding(home, encoding):
    path = home.write("log.jsonl", '{"n": 1}\r\n{"n":'.encode(encoding))
    append_jsonl(path, [{"n": "\u2028"}])
    warnings = []
    assert list(read_jsonl(path, warnings.append)) == [(1, {"n": 1}), (3, {"n": "\u2028"})]
    assert warnings == [f"{path}, line 2: not a JSON object; skipped."]


@pytest.mark.parametrize("between", [b"\r", b""])
def test_appending_keeps_whole_records_that_end_where_a_kill_could_have_cut(home, between):
    before = (b'{"n": 1}' + between + b'{"n": 2}').ljust(4096)
    append_jsonl(path := home.write("log.jsonl", before), [{"n": 3}])
    assert path.read_bytes() == before + b'\n{"n":3}\n'


def test_broken_json_names_the_file_and_the_line(home):
    path = home.write("config.json", '{\n"a": 1\n"b": 2}')
    with pytest.raises(SkillbackError, match=r"config\.json, line 3"):
        read_json(path)


def test_a_lock_keeps_a_second_holder_out_until_it_is_freed(home):
    path = home.path / "a.lock"
    with FileLock(path), pytest.raises(LockTimeout), FileLock(path, timeout=0):
        pass
    with FileLock(path, timeout=0):
        assert path.exists()


@given(st.text(st.characters() | st.sampled_from("\x1b[]\x07\x9b;m")))
def test_printable_text_holds_no_control_character(text):
    assert not set(printable(text)) & set("\x1b\x07\x9b\r\x08")


def test_a_code_span_cannot_be_closed_by_its_text():
    assert markdown_code("a `` b") == "``` a `` b ```"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_streamed_lines_read_the_same_in_any_encoding(tmp_path, encoding):
    path = tmp_path / "log"
    path.write_bytes("one\r\ncafé\rend".encode(encoding))
    assert list(stream_lines(path)) == ["one\n", "café\n", "end"]

import json
import os

import pytest

from support.fleet_logs import NOW

LOG = "grimoires/shop/agent-logs/2026-03-31.jsonl"
DEPLOY = ("log", "--pack", "shop", "--skill", "deploy", "--now", NOW, "--status")


def test_observe_reads_what_log_writes(project, home):
    assert home.run(*DEPLOY, "success", "--duration-ms", 840).out == ""
    assert (project.path / LOG).read_text() == (
        f'{{"ts":"{NOW}","pack":"shop","skill":"deploy","status":"success","duration_ms":840}}\n'
    )
    home.run(*DEPLOY, "error", "--error", 'helm: "not found"\n{"skill": "forged"}')
    (skill,) = project.skills().values()
    assert skill["patterns"] == ["concerning", "missing dependency"]


def test_a_secret_does_not_reach_the_log(project, home):
    home.run(*DEPLOY, "error", "--error", "rejected ghp_" + "a1B2c3" * 6)
    error = json.loads((project.path / LOG).read_bytes())["error"]
    assert error.startswith("rejected ")
    assert "a1B2c3" not in error


def test_a_long_error_keeps_both_ends(project, home):
    home.run(*DEPLOY, "error", "--error", "make: " + "step done\n" * 1000 + "helm: not found")
    error = json.loads((project.path / LOG).read_bytes())["error"]
    assert (error[:5], error[-9:], len(error) <= 2000) == ("make:", "not found", True)


def test_error_text_on_a_success_is_left_out(project, home):
    assert "only with --status error" in home.run(*DEPLOY, "success", "--error", "noise").err
    assert "error" not in json.loads((project.path / LOG).read_bytes())


@pytest.mark.parametrize(
    "flags",
    [
        ("--pack", "../up"),
        ("--pack", ".."),
        ("--skill", " "),
        ("--status", "fine"),
        ("--duration-ms", "-1"),
        ("--duration-ms", "nan"),
    ],
)
def test_a_bad_value_writes_nothing(project, home, flags):
    assert home.run(*DEPLOY, "success", *flags).code == 2
    assert project.files() == {}


def test_a_subfolder_logs_to_its_project(project, home, monkeypatch):
    for folder in (".git", "grimoires", "src"):
        (project.path / folder).mkdir()
    monkeypatch.chdir(project.path / "src")
    home.run(*DEPLOY, "success")
    assert (project.path / LOG).exists()
    assert list(project.skills()) == ["shop/deploy"]


def test_a_symlink_cannot_send_the_line_outside(project, home, tmp_path):
    (tmp_path / "outside").mkdir()
    os.symlink(tmp_path / "outside", project.path / "grimoires")
    assert home.run(*DEPLOY, "success").code == 1
    assert list((tmp_path / "outside").iterdir()) == []


def test_writers_at_once_lose_no_line(project, home):
    writers = [home.start(*DEPLOY, "success") for _ in range(4)]
    assert [writer.communicate(timeout=120) for writer in writers] == [(b"", b"")] * 4
    assert project.skills()["shop/deploy"]["invocations"] == 4

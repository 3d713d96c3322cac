from skillback.common.git import config_text, exclude
from support.learning import git


def test_a_worktree_has_its_clones_remotes(home):
    git(home, "init")
    git(home, "remote", "add", "origin", "https://github.com/acme/shop.git")
    git(home, "commit", "--allow-empty", "-m", "Start")
    git(home, "worktree", "add", "../fix")
    assert "acme/shop" in config_text(str(home.path / "fix"))
    assert config_text(str(home.path)) == ""


def test_a_submodule_of_a_worktree_has_its_own_settings(home):
    git(home, "init")
    git(home, "commit", "--allow-empty", "-m", "Start")
    git(home, "worktree", "add", "../fix")
    allow = ("-c", "protocol.file.allow=always")
    git(home, "-C", "../fix", *allow, "submodule", "add", str(home.project), "part")
    git(home, "-C", "../fix/part", "config", "user.name", "Maren Holt")
    part = str(home.path / "fix" / "part")
    assert "Maren Holt" in config_text(part)
    home.write("fix/part/notes.txt", "private")
    exclude(part, "notes.txt")
    assert git(home, "-C", part, "status", "--porcelain") == ""

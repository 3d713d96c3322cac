from skillback.common.git import config_text
from support.learning import git


def test_a_worktree_has_its_clones_remotes(home):
    git(home, "init")
    git(home, "remote", "add", "origin", "https://github.com/acme/shop.git")
    git(home, "commit", "--allow-empty", "-m", "Start")
    git(home, "worktree", "add", "../fix")
    assert "acme/shop" in config_text(str(home.path / "fix"))
    assert config_text(str(home.path)) == ""

from skillback import __version__


def test_version(home):
    assert home.spawn("--version").out == f"skillback {__version__}\n"


def test_a_mistyped_command_gets_the_nearest(home):
    result = home.run("reprot")
    assert result.code == 2
    assert "Did you mean 'report'?" in result.err

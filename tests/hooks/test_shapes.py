import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillback.hosts.shapes import error_of, shape_of

SKILL = """Run `./scripts/db.sh migrate --env dev`, then `python3 scripts/seed.py load`.
Log in with `psql --password letmein`. Search with `grep -rn TODO src`; `echo done` at the end."""


@pytest.mark.parametrize(
    ("command", "shape"),
    [
        ("./scripts/db.sh migrate --env dev", "./scripts/db.sh migrate --env dev"),
        ("./scripts/db.sh up --env=acme 2>&1 | tail -5", "./scripts/db.sh up --env=_ | tail _"),
        ("python3 /home/ann/x/scripts/seed.py fill acme", "python3 scripts/seed.py fill _"),
        ("cd /srv/acme && TOKEN=abc git push origin acme", "cd _ && git push _ _"),
        ("/opt/acme/bin/mysql -pacmesecret acme", "mysql -p _"),
        ("psql --password letmein", "psql --password _"),
        ("echo acme; grep acme", "echo _ ; grep _"),
        ("git commit -m 'one\nacme && two'", "git commit -m _"),
        ("cat > acme <<EOF\nacme\nEOF", "cat _ _"),
        ("echo 'open\nacme", "echo"),
        ("ls \\\n  acme # ; acme\nls", "ls _ ; ls"),
        ('echo "--acme"', "echo _"),
    ],
)
def test_a_shape_keeps_names_and_the_skills_own_words(command, shape):
    assert shape_of(command, SKILL) == shape


@given(
    st.sampled_from(["curl -H {}", "git commit -m {}", "x --key={}", "A={} make", "db.sh up {}"]),
    st.text(),
)
def test_a_quoted_value_never_stays(template, text):
    value = "acme" + text.replace("'", "")
    assert "acme" not in shape_of(template.format(f"'{value}'"), SKILL)


@pytest.mark.parametrize(
    ("output", "error"),
    [
        ("db.sh: error: unknown command 'migrate' (try --env)", ("unknown-command", "migrate")),
        ("git: 'migrate' is not a git command.", ("unknown-command", "migrate")),
        ("usage: db\ndb: error: unrecognized arguments: --env acme", ("unknown-flag", "--env")),
        ("Error: No such option: --env", ("unknown-flag", "--env")),
        ("bash: line 1: ./db.sh: No such file or directory", ("missing-file", "./db.sh")),
        ("can't open file '/a/db.sh': [Errno 2] No such file", ("missing-file", "./db.sh")),
        ("zsh: command not found: jq", ("missing-program", "jq")),
        ("unknown option '--env'\n1 failed, 11 passed", ("check", "")),
    ],
)
def test_an_error_is_a_kind_and_a_word_of_the_shape(output, error):
    assert error_of(output, "./db.sh migrate --env _ | jq _") == error


@pytest.mark.parametrize(
    "output",
    [
        "./db.sh: line 3: acme: command not found",
        "./db.sh: acme.sql: No such file or directory",
        "unknown option '--acme'; did you mean --env?",
        "Invalid value for option '--env': acme",
    ],
)
def test_an_error_about_something_else_accuses_no_word(output):
    kind, mark = error_of(output, "./db.sh migrate --env _")
    assert kind == "other" and mark != error_of("disk on fire", "./db.sh")[1]

import pytest
from privacy.corpus import fill

TOKEN = fill("ghp_‹b62:36›")
LOG = f"café\r\n{TOKEN} ana@acme.io"
CLEAN = "café\r\n[REDACTED:github-token] [REDACTED:email]"


def test_filters_standard_input_and_reports(home):
    result = home.spawn("scrub", "-", "--report", stdin=LOG, env={"LC_ALL": "C"})
    assert (result.code, result.out) == (0, CLEAN)
    assert result.err.splitlines() == [
        "=== scrub report ===",
        "  email: 1 redaction(s)",
        "  github-token: 1 redaction(s)",
    ]


def test_reports_no_redactions(home):
    result = home.run("scrub", "-", "--report", "--fail-on-secret", stdin="fine\n")
    assert (result.code, result.out) == (0, "fine\n")
    assert result.err == "=== scrub report ===\n  (no redactions)\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_scrubs_a_file_in_place_whatever_its_encoding(home, encoding):
    log = home.write("a.log", LOG.encode(encoding))
    result = home.run("scrub", log, "--out", log)
    assert (result.code, result.out, log.read_bytes()) == (0, "", CLEAN.encode())


def test_fail_on_secret_names_the_category_and_writes_nothing(home):
    result = home.run("scrub", "-", "--fail-on-secret", "--out", "clean.log", stdin=LOG)
    assert (result.code, result.out) == (1, "")
    assert "github-token" in result.err and TOKEN not in result.err
    assert not (home.project / "clean.log").exists()


def test_an_email_is_no_reason_to_fail(home):
    result = home.run("scrub", "-", "--fail-on-secret", stdin="ana@acme.io")
    assert (result.code, result.out) == (0, "[REDACTED:email]")


def test_terms_and_patterns(home):
    terms = home.write("terms.txt", "\ufeff# clients\r\n\r\n Initech \r\n")
    flags = ["--term", "acme", "--terms-file", terms, "--pattern", r"T-\d+"]
    assert home.run("scrub", "-", *flags, stdin="Acme, initech, T-12, # clients").out == (
        "[REDACTED:domain-term], [REDACTED:domain-term], [REDACTED:custom], # clients"
    )


def test_a_bad_pattern_is_a_usage_error(home):
    result = home.run("scrub", "-", "--pattern", "(", stdin=LOG)
    assert (result.code, result.out) == (2, "")
    assert "'(' is not a regular expression" in result.err


@pytest.mark.parametrize("arguments", [["gone.txt"], ["-", "--terms-file", "gone.txt"]])
def test_an_unreadable_file_is_named(home, arguments):
    result = home.run("scrub", *arguments, stdin=LOG)
    assert (result.code, result.out) == (1, "")
    assert "cannot read gone.txt: no such file" in result.err


def test_the_configured_terms_and_patterns_count_beside_the_flags(home):
    home.configure("privacy.redact_terms = ['initech']\nprivacy.redact_patterns = ['JOB-[0-9]+']")
    result = home.run("scrub", "-", "--term", "hooli", stdin="Initech, Hooli and JOB-47 stay out")
    assert result.out.count("[REDACTED:") == 3 and result.out.endswith(" stay out")

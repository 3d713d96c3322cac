"""Where `ops/feedback-log.sh` goes wrong, and what it lacks."""

import hashlib
import json
import os
import re
import stat
from pathlib import Path

import pytest

from support.fleet import REGISTER

pytestmark = pytest.mark.usefixtures("set_clock")
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs modes, links or sh")


def test_a_write_returns_to_its_subjects_section(fleet):
    fleet.ok("kudo", subject="a", item="1")
    fleet.ok("kudo", subject="b", item="2")
    fleet.ok("reprimand", subject="a", item="2")
    fleet.ok("reprimand", subject="a", item="1")
    order = re.findall(r"^#{2,3} (\S+)", fleet.text, re.M)
    assert order == ["a", "K-001", "R-001", "R-002", "T-001", "b", "K-002"]
    assert [entry["signals"] for entry in fleet.entries(type="tension")] == ["K-001 vs R-002"]


def test_a_tension_is_against_the_earliest_signal_wherever_it_is_filed(fleet):
    fleet.copy_existing()
    fleet.ok("reprimand", subject="ui-dev", item="8")
    fleet.ok("kudo", subject="ui-dev", item="8")
    signals = [entry["signals"] for entry in fleet.entries(type="tension", item="8")]
    assert signals == ["K-009 vs R-010", "R-007 vs K-014"]


def test_formalize_needs_neither_severity_nor_item(fleet):
    fleet.ok("recommend")
    assert fleet.ok("formalize", subject="P-001", issuer="architect") == "reward_id=K-001"
    assert fleet.score("a") == "0.5 0.5 0 1 1"


def test_escalation_moves_the_deadline_and_stops_at_the_top(fleet, set_clock):
    fleet.configure(rewards={"escalation_deadline_days": 0})
    fleet.ok("recommend")
    assert [fleet.ok("check-escalations") for _ in range(2)] == ["escalated=1", "escalated=0"]
    [proposal] = fleet.entries()
    assert (proposal["supervisor"], proposal["deadline"]) == ("ciso", "2026-03-09")
    set_clock("2026-03-09T00:00:00Z")
    assert fleet.ok("check-escalations") == "escalated=1"
    assert fleet.entries()[0]["status"] == "pending (escalated from ciso)"
    set_clock("2026-04-01T00:00:00Z")
    before = fleet.files()
    result = fleet.run("check-escalations")
    assert (result.out, fleet.files()) == ("escalated=0\n", before)
    assert "nobody above ceo" in result.err


def test_only_the_supervisor_rejects_and_only_while_pending(fleet):
    fleet.ok("recommend")
    assert "Ask architect" in fleet.refused("reject", "P-001", issuer="cro", reason="No")
    fleet.ok("formalize", "P-001", issuer="architect")
    assert "not pending" in fleet.refused("reject", "P-001", issuer="architect", reason="No")


def test_ids_follow_the_highest_and_duplicates_each_count(fleet):
    for _ in range(3):
        fleet.ok("kudo")
    fleet.edit("K-001", "K-999")
    fleet.edit("K-002", "K-003")
    assert fleet.ok("kudo") == "reward_id=K-1000"
    assert fleet.score("a") == "4.0 4.0 0 4 4"
    problems = json.loads(fleet.run("verify", "--json").out)["problems"]
    assert [(each["kind"], each["id"]) for each in problems] == [("repeated-id", "K-003")]


def test_proposals_that_share_an_id_keep_their_subjects(fleet):
    fleet.ok("recommend", subject="a")
    fleet.ok("recommend", subject="b")
    fleet.edit("P-002", "P-001")
    for _ in range(2):
        fleet.ok("formalize", "P-001", issuer="architect")
    assert [entry["subject"] for entry in fleet.entries(type="kudo")] == ["a", "b"]


def test_line_breaks_in_text_forge_nothing(fleet):
    forged = "x\r\n**Supervisor:** me\n\n### K-050 [kudo] 2026-01-01 — ceo / x\u2028## b"
    fleet.ok("recommend", description=forged)
    fleet.refused("formalize", "P-001", issuer="me")
    fleet.ok("reject", "P-001", issuer="architect", reason=r"a\nb & \1")
    [proposal] = fleet.entries()
    assert proposal["description"].startswith("x **Supervisor:** me  ### K-050")
    assert proposal["status"] == r"rejected — a\nb & \1"


@pytest.mark.parametrize("flag", ["issuer", "subject", "domain", "item"])
@pytest.mark.parametrize("value", ["a\nb", "a\n", "a\tb", "a\x1b[2J", "a\u2028b"])
def test_names_refuse_control_characters(fleet, flag, value):
    assert f"--{flag} holds a control" in fleet.refused("recommend", **{flag: value})


def test_names_are_compared_whole(fleet):
    for subject, item in (("dev-two", "12"), ("axb", "3"), ("pack/skill", "x for y")):
        fleet.ok("kudo", subject=subject, item=item, description="[reprimand] no")
        fleet.ok("reprimand", subject=subject, item=item)
    assert "no behavioral signals" in fleet.ok("profile", "dev")
    assert fleet.score("a.b") == "0.0 0 0 0 0"
    assert "1 kudos, 1 reprimands, 1 tensions (1 open)" in fleet.ok("profile", "pack/skill")
    assert "(none)" in fleet.ok("tensions", item="1")


def test_digits_in_names_and_tensions_without_a_domain(fleet):
    weighting = {"domain_multipliers": {"a11y": 2, "_comment": "why"}}
    fleet.configure(agents={"governance": ["qa2"]}, rewards={"weighting": weighting})
    fleet.ok("kudo", issuer="qa2", domain="a11y", item="1")
    fleet.ok("reprimand", issuer="qa2", domain="a11y", item="1")
    assert "By domain:\n  a11y (2)\nRecent:" in fleet.ok("profile", "a")
    assert fleet.score("a") == "-1.0 2.0 -3.0 2 2"


def test_sparse_projects(fleet):
    assert fleet.score("a") == "0.0 0 0 0 0"
    assert fleet.ok("check-escalations") == "escalated=0"
    assert fleet.ok("verify") == "0 entries, no problems."
    assert list(fleet.files()) == [fleet.config]
    fleet.ok("recommend")
    assert "Recent:\nProposals: 1 total (1 pending)" in fleet.ok("profile", "a")
    fleet.ok("kudo", issuer="owner")
    fleet.edit("**Origin tier:** core\n", "")
    assert fleet.score("a") == "1.0 1.0 0 1 1"


def test_refusals(fleet):
    assert "low, medium or high" in fleet.refused("reprimand", severity="grave")
    assert "low, medium or high" in fleet.refused("recommend", severity="grave")
    assert "kudo or reprimand" in fleet.refused("recommend", type="praise")
    assert "recommend --type kudo" in fleet.refused("kudo", issuer="api-dev")
    assert "--verbose" in fleet.refused("score", "--verbose")
    assert "--bogus" in fleet.refused("--bogus")
    assert "needs quotes" in fleet.refused("kudo", "--description", "two", "words")
    assert "' / '" in fleet.refused("recommend", issuer="a / b")
    assert "--since" in fleet.refused("list", since="soon")


def test_specialists_may_issue_if_the_config_lists_no_agents(fleet):
    fleet.configure(agents=None)
    fleet.ok("kudo", issuer="api-dev")
    assert fleet.score("a") == "0.5 0.5 0 1 1"


def test_a_flag_of_another_subcommand_is_ignored_and_a_positional_is_the_subject(fleet):
    result = fleet.run("kudo", "b", subject="", severity="any", description="--help")
    assert (result.out, result.err) == ("reward_id=K-001\n", "warning: kudo ignores --severity.\n")
    assert [(each["subject"], each["severity"]) for each in fleet.entries()] == [("b", None)]


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ('{\n"agents": {,}}', "line 2"),
        ("", "should be a JSON object"),
        ({"agents": {"core": "owner"}}, "agents.core should be a list"),
        ({"pathways": {"declared": {"feedback": ["a to b"]}}}, '"A -> B"'),
        ({"rewards": {"weighting": {"type_multipliers": {"kudo": "NaN"}}}}, "kudo should be a num"),
    ],
)
def test_a_broken_config_is_an_error(fleet, config, cause):
    fleet.write(fleet.config, config)
    for error in (fleet.refused("kudo"), fleet.refused("score", "a")):
        assert "fleet-config.json" in error and cause in error


def test_a_hand_edit_is_named_until_the_next_write(fleet):
    fleet.ok("kudo")
    digest = hashlib.sha256(fleet.ledger.read_bytes()).hexdigest()
    assert fleet.checksum.read_text() == f"{digest}  {fleet.ledger}\n"
    fleet.edit("Did it", "Did more")
    assert fleet.run("verify").code == 1
    for result in (fleet.run("score", "a"), fleet.run("kudo")):
        assert result.code == 0 and "does not match its checksum" in result.err
    assert fleet.ok("verify") == "2 entries, the checksum matches, no problems."


@pytest.mark.parametrize(
    ("register", "layout"),
    [
        (REGISTER, "## Active,### [2026-03-02],## Resolved,(none yet)"),
        (
            REGISTER.replace("(none yet)", "", 1),
            "## Active,### [2026-03-02],## Resolved,(none yet)",
        ),
        ("## Notes\n\ntext", "## Notes,### [2026-03-02]"),
    ],
)
def test_a_finding_goes_among_the_active_ones(fleet, register, layout):
    fleet.write(fleet.register, register)
    fleet.ok("kudo", item="1")
    fleet.ok("reprimand", item="1")
    found = re.findall(r"^(?:##+|\(none) \S+", fleet.register.read_text(), re.M)
    assert ",".join(found) == layout


def test_ages_count_by_date_and_a_low_cliff_is_one(fleet):
    fleet.configure(rewards={"weighting": {"decay": {"cliff_items": 0}}})
    fleet.ok("kudo")
    stamps = ["2026/3/4 08:00", "2026-01-01T00:00:00Z", None, "2026-03-02T23:00:00-08:00"]
    lines = "".join(json.dumps({"event": "item-accepted", "ts": ts}) + "\n" for ts in stamps)
    fleet.write(fleet.metrics, lines)
    assert fleet.score("a") == "1.0 1.0 0 1 1"
    fleet.write(fleet.metrics, lines * 2)
    assert fleet.score("a") == "0.2 0.2 0 1 0"
    assert "below 1" in fleet.run("score", "a").err


def test_a_metrics_failure_only_warns(fleet):
    fleet.metrics.mkdir(parents=True)
    result = fleet.run("kudo", item="1")
    assert (result.code, result.out) == (0, "reward_id=K-001\n")
    assert "cannot write" in result.err
    assert not fleet.register.exists()


def test_an_issuer_is_reminded_of_the_proposals_that_wait_for_it(fleet):
    fleet.ok("recommend")
    assert fleet.run("kudo").err == ""
    for command in ("kudo", "reprimand"):
        assert "architect has 1 pending proposal" in fleet.run(command, issuer="architect").err


def test_variables_move_the_files_and_the_first_wins(fleet, home):
    names = ["FEEDBACK_LEDGER", "REWARDS_CHECKSUM", "FINDINGS_REGISTER", "METRICS_LOG_FILE"]
    env = {name: str(home.path / "out" / name) for name in [*names, "REWARDS_LEDGER"]}
    home.write("out/FINDINGS_REGISTER", REGISTER)
    for command in ("kudo", "reprimand"):
        fleet.ok(command, item="1", env={**env, "FEEDBACK_CHECKSUM": "", "AGENT_NAME": "bot"})
    assert sorted(path.name for path in (home.path / "out").glob("[A-Z]*")) == sorted(names)
    assert "item 1" in Path(env["FINDINGS_REGISTER"]).read_text()
    assert '"agent":"bot"' in Path(env["METRICS_LOG_FILE"]).read_text()
    assert list(fleet.files()) == [fleet.config]


def test_a_subfolder_of_the_repository_uses_its_ledger(fleet, monkeypatch):
    for name in (".git", "src"):
        (fleet.root / name).mkdir()
    monkeypatch.chdir("src")
    fleet.ok("kudo")
    assert "K-001" in fleet.text
    assert "REPO_ROOT" in fleet.refused("kudo", env={"REPO_ROOT": "absent"})


@posix_only
def test_a_write_keeps_the_mode(fleet):
    fleet.ok("kudo")
    fleet.ledger.chmod(0o640)
    fleet.ok("kudo")
    assert stat.S_IMODE(fleet.ledger.stat().st_mode) == 0o640


@posix_only
@pytest.mark.parametrize("target", ["outside", "shop/.git/config"])
@pytest.mark.parametrize("name", ["ledger", "checksum", "register", "metrics", "journal"])
def test_a_link_in_the_project_leads_no_write_out_of_it(fleet, home, name, target):
    fleet.ok("kudo", item="1")
    kept = home.write(target, "keep\n")
    link = getattr(fleet, name, fleet.ledger.with_name(".ledger.md.journal"))
    link.parent.mkdir(exist_ok=True)
    link.unlink(missing_ok=True)
    link.symlink_to(kept)
    result = fleet.run("reprimand", item="1")
    assert kept.read_text() == "keep\n"
    assert result.code == (name in ("ledger", "checksum")) and link.name in result.err


def test_resolve(fleet):
    fleet.copy_existing()
    assert "--reason" in fleet.refused("resolve", "T-002", issuer="owner")
    assert "no tension" in fleet.refused("resolve", "K-001", issuer="owner", reason="x")
    assert fleet.ok("resolve", "T-002", issuer="owner", reason="Both\nstand") == "tension_id=T-002"
    closed = "resolved — Both stand\n**Referred to:** SM for retro\n**Resolved by:** owner on 2026"
    assert closed in fleet.text
    assert [t["id"] for t in fleet.run("tensions", "--json").json["tensions"]] == ["T-001", "T-003"]
    assert (fleet.events[-1]["event"], fleet.events[-1]["subject"]) == (
        "tension-resolved",
        "ui-dev",
    )
    assert "not open" in fleet.refused("resolve", "T-002", issuer="owner", reason="Again")


def test_list_filters(fleet):
    fleet.copy_existing()
    assert fleet.ids(status="pending") == ["P-005", "P-006"]
    assert fleet.ids(status="pending", supervisor="ciso") == ["P-006"]
    assert fleet.ids(subject="db-dev", type="reprimand") == ["R-005", "R-006"]
    assert fleet.ids(issuer="ciso", domain="security", since="3w") == ["K-013"]
    assert fleet.ids(item="1", since="2026-01-05") == ["K-001", "R-001", "T-001"]
    row = fleet.ok("list", item="5").splitlines()[1]
    assert row.split()[:5] == ["K-005", "2026-01-12", "ui-dev", "owner", "Search"]


def test_verify_names_the_misfiled(fleet):
    fleet.copy_existing()
    result = fleet.run("verify", "--json")
    report = json.loads(result.out)
    assert (result.code, report["ok"], report["checksum"]) == (1, False, "match")
    assert " ".join(sorted(problem["id"] for problem in report["problems"])) == (
        "K-005 K-007 K-008 K-009 K-012 K-013 P-003 P-004 P-005 P-006 R-004 R-005 R-006 R-007 R-009"
    )
    assert "K-005 is filed under db-dev, but is about ui-dev" in fleet.run("verify").out


def test_explain_and_json_agree_with_the_score(fleet):
    fleet.copy_existing()
    score = fleet.run("score", "api-dev", "--explain", "--json").json
    weights = {entry["id"]: entry["weight"] for entry in score["entries"]}
    assert round(sum(weights.values()), 1) == score["net"] == 1.7
    multipliers = {"tier": 1, "type": 1.5, "domain": 1.2, "decay": 0.25}
    assert score["entries"][1]["multipliers"] == multipliers
    rows = [" ".join(row.split()) for row in fleet.ok("score", "api-dev", "--explain").split("\n")]
    assert "R-001 2026-01-05 1.0 governance 1.5 1.2 security 7 0.25 -0.4" in rows
    profile = fleet.run("profile", "api-dev", "--json").json
    assert (profile["kudos"], profile["pending_proposals"], profile["score"]["net"]) == (4, 1, 1.7)

"""Filing lessons with the real gh, without a terminal."""

import json

import pytest

from support import lessons
from support.lessons import REPO, configure, outcomes, triage, triage_and_approve


def test_the_whole_loop(home, github):
    configure(home)
    file = home.skill("deploy", "Run `npm run ship --fast`.")
    sessions = []
    for number in range(5):
        session = home.claude().prompt("ship PRIVATE-plan").load(file)
        session.shell("npm run ship --fast", "error: unknown option '--fast' PRIVATE", exit=2)
        sessions.append(session.shell(f"npm run ship --to PRIVATE-{number}").say("Done.").save())
        payload = {"session_id": session.id, "transcript_path": str(session.path), "cwd": "/x"}
        assert home.spawn("hook", "claude-code", "SessionEnd", stdin=json.dumps(payload)).code == 0
    assert home.run("metrics", "--snapshot").json["skills"]["deploy"]["invocations"] == 5

    offer = triage(home)
    assert (offer["status"], github.writes, outcomes(home)) == ("awaiting-approval", [], {})
    done = home.run("triage", "--approve", offer["token"])
    (draft,), (issue,) = offer["drafts"], github.issues
    assert (issue["repo"], issue["title"], issue["body"]) == (REPO, draft["title"], draft["body"])
    assert issue["labels"] == []
    assert done.out.endswith(
        "lessons-triage complete:\n  Sessions processed: 5 (discarded by prefilter: 0)\n"
        f"  Lessons extracted: 1\n  Issues filed: 1\n    - {issue['url']} {issue['title']}\n"
        "  Queue remaining: 0\n"
    )
    assert outcomes(home) == {session.id: "issues-created:1" for session in sessions}
    assert [line for line in issue["body"].split("\n") if line.startswith("##")] == [
        "## Lesson (backlog pointer)",
        "## Quantitative baseline (if metrics-primed)",
        "## Grounds",
        "## Next action (to be carried out locally)",
    ]
    assert "line 6 of its SKILL.md" in issue["body"]
    sent = "".join(raw for _, raw in github.requests)
    assert not any(word in sent for word in ("PRIVATE", str(home.path), *(s.id for s in sessions)))

    assert home.run("backlog", "--auto", "--json").json["handoff"]["selected"] == []
    issue["labels"].append("auto-ok")
    assert home.run("backlog", "--auto", "--json").json["handoff"]["drive_args"] == "#1"
    assert len(github.writes) == 1


def test_a_token_approves_a_selection_and_later_sessions_do_not_disturb_it(home, github):
    finding, lead = lessons.stale_flag(home), lessons.corrected(home)
    offer = triage(home, "--repo", REPO)
    assert [(lesson["skill"], lesson["draft"]) for lesson in offer["lessons"]] == [
        ("deploy", 1),
        ("notes", 2),
    ]
    lessons.stale_flag(home, session=home.claude(days_ago=-0.01))
    assert home.run("triage", "--approve", offer["token"], "--select", "3").code == 2
    triage(home, "--approve", offer["token"], "--select", "2")
    assert [issue["body"] for issue in github.issues] == [offer["drafts"][1]["body"]]
    assert outcomes(home) == {finding.id: "discarded", lead.id: "issues-created:1"}
    assert "has been used" in home.run("triage", "--approve", offer["token"]).err


@pytest.mark.parametrize("change", ["repo", "dismissal"])
def test_a_change_voids_the_token(home, github, change):
    lessons.stale_flag(home)
    offer = triage(home, "--repo", REPO)
    if change == "dismissal":
        home.run("dismiss", offer["lessons"][0]["id"])
    other = ["--repo", "acme/other"] if change == "repo" else []
    result = home.run("triage", "--approve", offer["token"], *other)
    assert (result.code, github.writes, outcomes(home)) == (1, [], {})
    assert "has changed" in result.err


def test_a_lesson_across_batches_is_one_issue_and_only_new_evidence_is_a_comment(home, github):
    configure(home)
    first, second = lessons.stale_flag(home), lessons.stale_flag(home)
    triage_and_approve(home, "--limit", 1)
    assert triage(home)["lessons"][0]["url"] == github.issues[0]["url"]
    assert outcomes(home) == dict.fromkeys((first.id, second.id), "issues-created:1")
    lessons.stale_flag(home)
    triage_and_approve(home)
    assert (len(github.issues), len(github.comments)) == (1, 1)


def test_a_resumed_session_is_read_on_from_where_triage_stopped(home, github):
    configure(home)
    session = lessons.stale_flag(home)
    triage_and_approve(home, select="none")
    lessons.stale_flag(home, "publish", session)
    assert [lesson["skill"] for lesson in triage_and_approve(home)["lessons"]] == ["publish"]


@pytest.mark.parametrize("works", [False, True])
def test_after_a_failure_halfway_a_second_run_files_the_rest(home, github, works):
    configure(home)
    sessions = [lessons.stale_flag(home, skill) for skill in ("one", "two", "three")]
    token = triage(home)["token"]
    github.fail("IssueCreate", 502, skip=1, works=works)
    github.fail("IssueList", 502, skip=1)
    failed = home.run("triage", "--approve", token)
    assert failed.code == 1
    assert github.issues[0]["url"] in failed.out
    triage_and_approve(home)
    assert len({issue["title"] for issue in github.issues}) == len(github.writes) == 3
    assert outcomes(home) == {session.id: "issues-created:1" for session in sessions}


def test_proceed_files_findings_unasked_with_a_record_and_never_a_lead(home, github):
    configure(home, "proceed")
    finding, _, idle = (
        lessons.stale_flag(home),
        lessons.corrected(home),
        lessons.without_skills(home),
    )
    result = triage(home)
    assert [issue["title"].split(":")[0] for issue in github.issues] == ["[lessons] deploy"]
    assert outcomes(home) == {finding.id: "issues-created:1", idle.id: "no-skill-usage"}
    record = json.loads((home.state / "publish/sent.jsonl").read_text().splitlines()[-1])
    assert (record["approved_by"], record["url"]) == ("policy", github.issues[0]["url"])
    assert triage(home, "--approve", result["token"])["report"]["queue_remaining"] == 0
    assert len(github.issues) == 2


@pytest.mark.parametrize(
    ("mine", "file", "text", "arguments"),
    [
        (None, "shop/.agents/policy.yaml", "actions:\n  issue-create: proceed", []),
        ("proceed", "shop/.agents/policy.yaml", "classes:\n  externally-visible: ask", []),
        ("proceed", "shop/.agents/policy.yaml", "clases:\n  externally-visible: ask", []),
        ("proceed", "shop/.agents/policy.yaml", "classes: [", []),
        ("proceed", "unrelated", "", ["--repo", "acme/other"]),
    ],
)
def test_where_proceed_does_not_hold(home, github, mine, file, text, arguments):
    configure(home, mine)
    home.write(file, f"schema_version: 1\n{text}\n")
    lessons.stale_flag(home)
    assert triage(home, *arguments)["status"] == "awaiting-approval"
    assert not github.writes


def test_proceed_does_not_apply_to_a_report_to_the_author(home, github):
    configure(home, "proceed")
    lessons.stale_flag(home)
    home.skill("deploy", "Run `npm run ship --fast`.", header=f"source_repo: {REPO}\n")
    assert "--approve" in home.run("reflect", "deploy", "--send").out
    assert not github.writes


def test_under_ask_a_token_needs_each_issue_named(home, github):
    configure(home, "ask")
    lessons.stale_flag(home), lessons.corrected(home)
    token = triage(home)["token"]
    assert home.run("triage", "--approve", token).code == 2
    assert len(triage(home, "--approve", token, "--select", "1,2")["sent"]) == 2


def test_an_agent_adds_a_lesson_which_no_policy_files(home, github):
    configure(home, "proceed")
    session = lessons.smooth(home)
    own = {
        "skill": "tidy",
        "pattern": "scope-boundary-blind-spot",
        "confidence": "Likely",
        "summary": "It formats the code but never sorts the imports",
        "evidence": "The imports of Zorblax stayed out of order.",
        "proposedFix": "Add a step that sorts them.",
    }
    offer = triage(home, "--findings", home.write("lessons.json", {"findings": [own]}))
    assert not github.writes
    triage(home, "--approve", offer["token"])
    (issue,) = github.issues
    assert "never sorts the imports" in issue["title"]
    assert "Zorblax" not in issue["body"]
    assert r"The imports of \<word\> stayed" in issue["body"]  # GitHub would drop a bare tag
    assert outcomes(home) == {session.id: "issues-created:1"}


def test_without_gh_the_text_and_a_link_are_offered_and_nothing_is_recorded(home):
    lessons.stale_flag(home), lessons.smooth(home)
    result = home.run("triage", "--repo", REPO, env={"PATH": ""})
    assert (result.code, outcomes(home)) == (1, {})
    assert "## Grounds" in result.out
    assert f"https://github.com/{REPO}/issues/new?title=" in result.err

"""Codex's `exec` scripts are JavaScript that a model wrote, so anything may be in one."""

import json

from hypothesis import given
from hypothesis import strategies as st

from skillback.hosts.codex.scripts import calls_in

COMMANDS = st.lists(st.text(" \n\t\"'`\\$&|{}:,cmd-é", min_size=1), min_size=1, max_size=4)


def printed(*texts):
    return [{"type": "input_text", "text": text} for text in ("Script completed", *texts)]


@given(COMMANDS, st.text(), st.integers(0, 3))
def test_each_command_comes_back_with_its_result(commands, output, code):
    literals = (json.dumps(command, ensure_ascii=False) for command in commands)
    script = "\n".join(f"text(await tools.exec_command({{cmd: {each}}}));" for each in literals)
    results = printed(*[json.dumps({"exit_code": code, "output": output})] * len(commands))
    found = [(c.target, c.output, c.exit_code or 0) for c in calls_in(script, results, "c", 0)]
    assert found == [(command, output, code) for command in commands]


@given(st.text("cmd: \"'`\\[],=${}exec_command"), st.lists(st.text('{}"output:\\n'), max_size=3))
def test_any_script_and_output_give_calls_with_ids_of_their_own(script, texts):
    calls = calls_in(script, printed(*texts), "c", 0)
    assert len({call.id for call in calls}) == len(calls)

import json

import pytest

LINES = [
    {"text": "不对，这是错的"},
    {"text": "no", "previous": "Shall I push it?"},
    {"text": "use pnpm instead", "previous": None, "after_interrupt": True, "id": 3},
    {"text": "thanks\u2028a lot"},
]
BATCH = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in LINES)


def answers(result):
    assert result.code == 0, result.err
    return [json.loads(line) for line in result.out.splitlines()]


def test_the_verdict_is_printed_and_nothing_is_stored(home):
    assert home.run("feedback", "detect", "No, that's wrong").out.startswith("pushback (score ")
    assert home.run("feedback", "detect", "no problem").out.startswith("not pushback (score ")
    assert not home.state.exists()


def test_context_flags_change_the_verdict(home):
    def verdict(*flags):
        return home.run("feedback", "detect", "no", "--json", *flags).json["pushback"]

    assert verdict()
    assert not verdict("--previous", "Push it?")
    assert verdict("--previous", "Push it?", "--after-interrupt")


@pytest.mark.parametrize("arguments", [[], ["-"]])
def test_the_prompt_can_be_piped_in(home, arguments):
    result = home.run("feedback", "detect", "--json", *arguments, stdin="you broke it\n")
    assert result.json["pushback"]


@pytest.mark.parametrize(
    "data",
    [
        BATCH.encode(),
        BATCH.rstrip().encode("utf-8-sig"),
        BATCH.replace("\n", "\r\n\r\n").encode("utf-16"),
        BATCH.replace("\n", "\r").encode(),
    ],
    ids=["plain", "bom", "utf-16", "cr"],
)
def test_a_batch_is_answered_in_order_however_it_was_saved(home, data):
    found = answers(home.run("feedback", "detect", "--jsonl", stdin=data))
    assert [answer["pushback"] for answer in found] == [True, False, True, False]
    assert all(list(answer) == ["pushback", "score"] for answer in found)


@pytest.mark.parametrize(
    "bad",
    [
        "{",
        "[]",
        "{}",
        '{"text": 1}',
        '{"text": "", "previous": 1}',
        '{"text": "", "after_interrupt": "no"}',
    ],
)
def test_a_bad_line_is_named_and_keeps_its_place(home, bad):
    result = home.run("feedback", "detect", "--jsonl", stdin=f'{bad}\n{{"text": "wrong!"}}\n')
    first, second = answers(result)
    assert not first["pushback"]
    assert first["error"].startswith("line 1: ")
    assert second["pushback"]
    assert "stdin, line 1" in result.err


def test_each_answer_comes_before_the_next_line_is_sent(home):
    with home.start("feedback", "detect", "--jsonl") as process:
        process.stdin.write(b'{"text": "that is wrong"}\n')
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["pushback"]


def test_a_batch_takes_no_text(home):
    result = home.run("feedback", "detect", "no", "--jsonl")
    assert result.code == 2
    assert "give it alone" in result.err

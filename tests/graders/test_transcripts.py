import json

import pytest

from graders.transcripts import final_answer, read_transcript

ARGUMENTS = {"command": "ls"}
CALL = {"id": "1", "name": "exec"}
OPENCLAW = [
    {"type": "message", "message": {"role": role, "content": [item]}}
    for role, item in [
        ("user", {"type": "text", "text": "Go."}),
        ("assistant", {"type": "toolCall", **CALL, "arguments": ARGUMENTS}),
        ("toolResult", {"type": "text", "text": "a.txt"}),
        ("assistant", {"type": "text", "text": "Done."}),
    ]
]
GO, DONE = {"role": "user", "content": "Go."}, {"role": "assistant", "content": "Done."}
FUNCTION = {"name": "exec", "arguments": json.dumps(ARGUMENTS)}
OPENAI = [
    GO,
    {"role": "assistant", "content": None, "tool_calls": [{"id": "1", "function": FUNCTION}]},
    {"role": "tool", "content": "a.txt"},
    DONE,
]
RESPONSES = [
    GO,
    {"type": "function_call", "call_id": "1", **FUNCTION},
    {"type": "function_call_output", "output": "a.txt"},
    {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]},
]
ANTHROPIC = [
    GO,
    {"role": "assistant", "content": [{"type": "tool_use", **CALL, "input": ARGUMENTS}]},
    {"role": "user", "content": [{"type": "tool_result", "content": "a.txt"}]},
    DONE,
]
WRAPPINGS = [list, json.dumps, lambda m: {"messages": m}, lambda m: "\r\n".join(map(json.dumps, m))]


def essence(events):
    return [(event["message"]["role"], event["message"]["content"]) for event in events]


@pytest.mark.parametrize("wrap", WRAPPINGS)
@pytest.mark.parametrize("messages", [OPENCLAW, OPENAI, RESPONSES, ANTHROPIC])
def test_every_format_reads_as_pinchbenchs(messages, wrap):
    events = read_transcript(wrap(messages))

    assert (essence(events), final_answer(events)) == (essence(OPENCLAW), "Done.")


def test_a_broken_line_is_kept_and_the_rest_is_read():
    events = read_transcript(f'{json.dumps(DONE)}\n{{"role": "assis')

    assert (events[1]["raw"], final_answer(events)) == ('{"role": "assis', "Done.")

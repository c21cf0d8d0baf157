"""Conversational goldens, for DeepEval's `EvaluationDataset.add_goldens_from_json_file`."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from evals.conversation import Conversation, ToolCall, Turn

# DeepEval takes a golden without a scenario for a single-turn one.
_NO_SCENARIO = "A recorded conversation."

Fields = dict[str, Any]


def write(conversations: Iterable[Conversation]) -> Iterator[str]:
    yield "["
    for index, conversation in enumerate(conversations):
        line = json.dumps(_golden(conversation), ensure_ascii=False)
        # DeepEval would open the file that "[DEEPEVAL:IMAGE:path]" names, and send it on.
        yield ("," if index else "") + "\n" + line.replace("[DEEPEVAL:", "[DEEPEVAL :")
    yield "\n]\n"


def _golden(conversation: Conversation) -> Fields:
    metadata = dict(conversation.metadata)
    golden: Fields = {"name": conversation.id or None, "scenario": _NO_SCENARIO}
    for key in ("scenario", "expected_outcome", "user_description"):
        if metadata.get(key) and isinstance(metadata[key], str):
            golden[key] = metadata.pop(key)
    if isinstance(context := metadata.get("context"), list) and all(map(_is_text, context)):
        golden["context"] = metadata.pop("context")
    if prompts := [turn.content for turn in conversation.turns if turn.role == "system"]:
        metadata.setdefault("system_prompt", "\n\n".join(prompts))
    return golden | {"turns": _turns(conversation.turns), "additional_metadata": metadata}


def _is_text(value: Any) -> bool:
    return isinstance(value, str)


def _turns(turns: Sequence[Turn]) -> list[Fields]:
    """DeepEval has only user and assistant turns, so tool use is folded into the reply."""
    folded: list[Fields] = []
    unanswered: list[tuple[ToolCall, Fields]] = []
    for turn in turns:
        if turn.role == "tool":
            _record_result(turn, unanswered, folded)
        elif turn.role != "system":
            fields = _open_reply(folded) if turn.role == "assistant" else _start(folded, "user")
            fields["content"] = turn.content
            if turn.retrieval_context:
                fields.setdefault("retrieval_context", []).extend(turn.retrieval_context)
            if turn.human:
                fields["metadata"] = {"human": True}
            for call in turn.tool_calls:
                tool = {"name": call.name, "input_parameters": _parameters(call)}
                fields.setdefault("tools_called", []).append(tool)
                unanswered.append((call, tool))
    return folded


def _start(folded: list[Fields], role: str) -> Fields:
    folded.append({"role": role, "content": ""})
    return folded[-1]


def _open_reply(folded: list[Fields]) -> Fields:
    """The reply that has so far only called tools, or else a new one."""
    if folded and "tools_called" in folded[-1] and not folded[-1]["content"]:
        return folded[-1]
    return _start(folded, "assistant")


def _record_result(
    turn: Turn, unanswered: list[tuple[ToolCall, Fields]], folded: list[Fields]
) -> None:
    for index, (call, tool) in enumerate(unanswered):
        if call.id == turn.tool_call_id if turn.tool_call_id else turn.name in ("", call.name):
            tool["output"] = turn.content
            del unanswered[index]
            return
    tool = {"name": turn.name or "tool", "output": turn.content}
    _open_reply(folded).setdefault("tools_called", []).append(tool)


def _parameters(call: ToolCall) -> Fields:
    try:
        parameters = json.loads(call.arguments or "{}", parse_constant=str)
    except (ValueError, RecursionError):
        parameters = None
    return parameters if isinstance(parameters, dict) else {"arguments": call.arguments}

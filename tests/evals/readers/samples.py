"""One model-written conversation in each format, with the turns that it must give."""

import json

from tests.evals.readers.reading import HELLO, TRACKING, bot, user

CALL = {"id": "c1", "type": "function", "function": {"name": "track", "arguments": "{}"}}
OPENAI = [
    user("Where?"),
    {"role": "assistant", "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "c1", "content": "Leeds"},
    bot("In Leeds."),
]
LANGCHAIN = [
    {"type": "human", "content": [{"type": "text", "text": "Where?"}]},
    {
        "type": "ai",
        "content": "",
        "tool_calls": [{"type": "tool_call", "name": "track", "args": {}}],
    },
    {"type": "tool", "content": "Leeds", "tool_call_id": "c1"},
    {"type": "ai", "content": "In Leeds.", "additional_kwargs": {}},
]
HANDOFF = [*HELLO, "human: Sam here."]


def message(role, *blocks, key="content"):
    return {"role": role, key: list(blocks)}


def node(parent, role, words, **fields):
    content = {"content_type": "text", "parts": [words]}
    return {"parent": parent, "message": {"author": {"role": role}, "content": content, **fields}}


def activity(role, words, **fields):
    return {"type": "message", "from": {"role": role}, "text": words, **fields}


def connect(role, words, second, **fields):
    time = f"2025-03-14T10:00:0{second}Z"
    return {"ParticipantRole": role, "Content": words, "AbsoluteTime": time, **fields}


def span(attributes, **fields):
    return {"trace_id": "t", "span_id": "s", "attributes": attributes, **fields}


def otlp(attributes):
    listed = [{"key": key, "value": {"stringValue": value}} for key, value in attributes.items()]
    spans = [{"traceId": "t", "spanId": "s", "attributes": listed}]
    return {"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}


def log(name, body):
    values = [{"key": "content", "value": {"stringValue": body}}]
    return {"traceId": "t", "eventName": name, "body": {"kvlistValue": {"values": values}}}


SAMPLES = {
    "OpenAI chat": ({"messages": OPENAI}, TRACKING),
    "OpenAI, a bare list": (OPENAI, TRACKING),
    "OpenAI, with its response": (
        {"messages": [user("Hi")], "choices": [{"message": bot("Hello")}, {"message": bot("Yo")}]},
        HELLO,
    ),
    "OpenAI, a refusal and a developer message": (
        {"messages": [message("developer", "Be kind."), user("Hi"), bot(None) | {"refusal": "No"}]},
        ["system: Be kind.", "user: Hi", "assistant: No"],
    ),
    "OpenAI, a batch line": ({"custom_id": "1", "body": {"messages": OPENAI}}, TRACKING),
    "OpenAI Responses": (
        {
            "input": [
                message("user", {"type": "input_text", "text": "Where?"}),
                {"type": "function_call", "call_id": "c1", "name": "track", "arguments": "{}"},
                {"type": "function_call_output", "call_id": "c1", "output": "Leeds"},
            ],
            "output": [
                {"type": "reasoning", "summary": []},
                message("assistant", {"type": "output_text", "text": "In Leeds."}),
            ],
        },
        TRACKING,
    ),
    "Anthropic": (
        {
            "system": [{"type": "text", "text": "Be kind."}],
            "messages": [
                message(
                    "user", {"type": "image", "source": {}}, {"type": "text", "text": "Where?"}
                ),
                message(
                    "assistant", {"type": "tool_use", "id": "c1", "name": "track", "input": {}}
                ),
                message("user", {"type": "tool_result", "tool_use_id": "c1", "content": "Leeds"}),
                message("assistant", {"type": "thinking", "thinking": "Hm."}, "In Leeds."),
            ],
        },
        ["system: Be kind.", *TRACKING],
    ),
    "Claude's export": (
        [{"chat_messages": [{"sender": "human", "text": "Hi"}, {"sender": "ai", "text": "Hello"}]}],
        HELLO,
    ),
    "Gemini": (
        {
            "contents": [
                message("user", {"text": "Where?"}, key="parts"),
                message("model", {"functionCall": {"name": "track", "args": {}}}, key="parts"),
                message("user", {"functionResponse": {"response": "Leeds"}}, key="parts"),
                message("model", {"text": "Hm.", "thought": True}, "In Leeds.", key="parts"),
            ]
        },
        TRACKING,
    ),
    "ShareGPT": (
        {
            "conversations": [
                {"from": "human", "value": "Where?"},
                {"from": "function_call", "value": '{"name": "track", "arguments": {}}'},
                {"from": "observation", "value": "Leeds"},
                {"from": "gpt", "value": "In Leeds."},
            ]
        },
        TRACKING,
    ),
    "ChatGPT's export": (
        {
            "current_node": "kept",
            "mapping": {
                "root": {"parent": None, "message": None},
                "ask": node("root", "user", "Where?"),
                "call": node("ask", "assistant", "parcel 7", recipient="track"),
                "result": node("call", "tool", "Leeds"),
                "kept": node("result", "assistant", "In Leeds."),
                "regenerated": node("result", "assistant", "In York."),
            },
        },
        TRACKING,
    ),
    "LangChain, dumped": (LANGCHAIN, TRACKING),
    "LangChain, as dicts": ([{"type": m["type"], "data": m} for m in LANGCHAIN], TRACKING),
    "LangChain, serialized": (
        {
            "messages": [
                {"lc": 1, "id": ["langchain", "HumanMessage"], "kwargs": {"content": "Hi"}},
                {"lc": 1, "id": ["langchain", "AIMessageChunk"], "kwargs": {"content": "Hello"}},
            ]
        },
        HELLO,
    ),
    "LangGraph": ({"thread_id": "t", "values": {"messages": LANGCHAIN}}, TRACKING),
    "LangSmith, posted then patched": (
        {
            "post": [{"id": "r", "run_type": "llm", "inputs": {"messages": [[user("Hi")]]}}],
            "patch": [
                {"id": "r", "dotted_order": "", "outputs": {"generations": [[bot("Hello")]]}}
            ],
        },
        HELLO,
    ),
    "LangSmith, a prompt as one text": (
        {
            "run_type": "llm",
            "inputs": {"prompts": ["System: Be kind.\nHuman: Hi"]},
            "outputs": {"generations": [[{"text": "Hello"}]]},
        },
        ["system: Be kind.", *HELLO],
    ),
    "LangSmith, an example": (
        {"inputs": {"question": "Hi"}, "outputs": {"answer": "Hello"}},
        HELLO,
    ),
    "Langfuse, encoded twice": (
        {"trace": {"id": "t", "input": json.dumps(json.dumps([user("Hi")])), "output": '"Hello"'}},
        HELLO,
    ),
    "Langfuse, CSV": ('id,sessionId,input,output\nt,s,"{""query"":""Hi""}",Hello\n', HELLO),
    "OpenTelemetry, messages": (
        otlp(
            {
                "gen_ai.input.messages": json.dumps(OPENAI[:3]),
                "gen_ai.output.messages": json.dumps(
                    [message("assistant", {"type": "text", "content": "In Leeds."}, key="parts")]
                ),
            }
        ),
        TRACKING,
    ),
    "OpenTelemetry, numbered attributes": (
        otlp(
            {
                "gen_ai.prompt.0.role": "user",
                "gen_ai.prompt.0.content": "Hi",
                "gen_ai.completion.0.role": "assistant",
                "gen_ai.completion.0.content": "Hello",
            }
        ),
        HELLO,
    ),
    "OpenTelemetry, span events": (
        span(
            {"gen_ai.operation.name": "invoke_agent"},
            events=[
                {"name": "gen_ai.user.message", "attributes": {"content": '[{"text": "Hi"}]'}},
                {"name": "gen_ai.choice", "attributes": {"message": "Hello"}},
            ],
        ),
        HELLO,
    ),
    "OpenTelemetry, log events": (
        {
            "resourceLogs": [
                {
                    "scopeLogs": [
                        {
                            "logRecords": [
                                log("gen_ai.user.message", "Hi"),
                                log("gen_ai.choice", "Hello"),
                            ]
                        }
                    ]
                }
            ]
        },
        HELLO,
    ),
    "OpenInference, nested": (
        span(
            {
                "openinference": {"span": {"kind": "LLM"}},
                "llm": {
                    "input_messages": [{"message.role": "user", "message.content": "Hi"}],
                    "output_messages": [{"message": bot("Hello")}],
                },
            }
        ),
        HELLO,
    ),
    "OpenInference, a Phoenix table": (
        "context.trace_id,span_kind,attributes.input.value,attributes.output.value\n"
        "t,CHAIN,Hi,Hello\n",
        HELLO,
    ),
    "DeepEval, turns as text": (
        {
            "scenario": "A late parcel",
            "turns": json.dumps(
                [
                    user("Where?"),
                    bot("In Leeds.") | {"tools_called": [{"name": "track", "output": "Leeds"}]},
                ]
            ),
        },
        TRACKING,
    ),
    "EvalHub, a single turn": ({"input": "Hi", "actual_output": "Hello"}, HELLO),
    "promptfoo": (
        "providers: [echo]\ntests:\n  - vars:\n      _conversation:\n"
        "        - {input: Hi, output: Hello}\n        - {input: yes, output: 10:30}\n",
        [*HELLO, "user: yes", "assistant: 10:30"],
    ),
    "Intercom": (
        {
            "type": "conversation",
            "source": {"author": {"type": "lead"}, "body": "<p>Hi</p>"},
            "conversation_parts": {
                "conversation_parts": [
                    {"part_type": "comment", "author": {"type": "bot"}, "body": "<p>Hello</p>"},
                    {"part_type": "assignment", "author": {"type": "admin"}, "body": None},
                    {"part_type": "note", "author": {"type": "admin"}, "body": "A regular."},
                    {"part_type": "comment", "author": {"type": "admin"}, "body": "Sam&#32;here."},
                ]
            },
        },
        HANDOFF,
    ),
    "Zendesk, comments": (
        {
            "ticket": {"id": 7, "requester_id": 1},
            "users": [{"id": 2, "role": "agent"}],
            "comments": [
                {"author_id": 1, "plain_body": "", "body": "Hi"},
                {"author_id": -1, "html_body": "<p>Hello</p>"},
                {"author_id": 2, "body": "A regular.", "public": False},
                {"author_id": 2, "body": "Sam here."},
            ],
        },
        HANDOFF,
    ),
    "Zendesk, the conversation log": (
        {
            "events": [
                {"author": {"type": "user"}, "content": {"type": "text", "text": "Hi"}},
                {"author": {"type": "bot"}, "content": {"type": "text", "text": "Hello"}},
                {"author": {"type": "agent"}, "content": {"body": "<div>Sam here.<br></div>"}},
            ]
        },
        HANDOFF,
    ),
    "Zendesk, Chat": (
        {
            "history": [
                {"type": "chat.memberjoin", "nick": "visitor:1"},
                {"type": "chat.msg", "sender_type": "Visitor", "msg": "Hi"},
                {"type": "chat.msg", "sender_type": "Trigger", "msg": "Hello"},
                {"type": "chat.msg", "nick": "agent:2", "msg": "Sam here."},
            ]
        },
        HANDOFF,
    ),
    "Zendesk, a chat in a comment": (
        {
            "comments": [
                {"author_id": -1, "body": "(10:00:01) Web User 65ab: Hi\n(10:00:02) Bot: Hello"}
            ]
        },
        HELLO,
    ),
    "Rasa": (
        {
            "events": [
                {"event": "action", "name": "action_listen"},
                {"event": "user", "text": "Hi"},
                {"event": "bot", "text": "Hello", "data": {"buttons": None}},
                {"event": "bot", "text": None, "data": {"image": "map.png"}},
            ]
        },
        [*HELLO, "assistant: <called show_card>"],
    ),
    "Rasa, brokered events": (
        [
            {"sender_id": "s", "event": "bot", "text": "Hello", "timestamp": 1741946402},
            {"sender_id": "s", "event": "user", "text": "Hi", "timestamp": 1741946401},
        ],
        HELLO,
    ),
    "Amazon Connect, newest first": (
        {
            "Transcript": [
                connect("AGENT", "Sam here.", 5),
                connect("AGENT", None, 4, Type="EVENT"),
                connect("SYSTEM", "Hello", 3, DisplayName="BOT"),
                connect("CUSTOMER", "Hi", 2),
                connect("SYSTEM", "Please wait.", 1, DisplayName="SYSTEM_MESSAGE"),
            ]
        },
        ["system: Please wait.", *HANDOFF],
    ),
    "Bot Framework": (
        [
            {"type": "conversationUpdate", "from": {"id": "1"}, "channelId": "webchat"},
            activity(None, "Hi", recipient={"role": "bot"}),
            {"type": "typing", "from": {"role": "bot"}},
            activity("bot", "Hello"),
            activity("bot", None, attachments=[{"content": {"title": "Pick a day"}}]),
            activity("user", None, value="Friday"),
        ],
        [*HELLO, "assistant: <called show_card>", "tool: Friday"],
    ),
    "Bot Framework, a handoff": (
        [
            activity("user", "Hi"),
            activity("bot", "Hello"),
            activity(
                "user", None, type="event", name="handoff.status", value={"state": "accepted"}
            ),
            activity("bot", "Sam here."),
        ],
        HANDOFF,
    ),
    "Copilot Studio": (
        {"content": json.dumps({"activities": [activity(1, "Hi"), activity(0, "Hello")]})},
        HELLO,
    ),
    "plain text": ("A chat\n\nUser: Hi\nAssistant: Hello\n", HELLO),
    "a row for each message": (
        "chat_id,sender,text\n1,customer,Hi\n1,bot,Hello\n1,agent,Sam here.\n",
        HANDOFF,
    ),
    "a row for each exchange": ("Question\tAnswer\nHi\tHello\n", HELLO),
    "a row for each conversation": ('id;transcript\n1;"User: Hi\nBot: Hello"\n', HELLO),
}

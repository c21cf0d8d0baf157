from hypothesis import given, settings
from hypothesis import strategies as st

from tests.evals.readers.reading import (
    HELLO,
    TRACKING,
    bot,
    conversations,
    lines,
    only,
    outcomes,
    script,
    summary,
    user,
    zipped,
)
from tests.evals.readers.samples import OPENAI, span

THANKS = ["user: Thanks", "assistant: Welcome"]


def trace(minute, input, output, session="s", observations=()):
    return {
        "id": f"{session}{minute}",
        "sessionId": session,
        "timestamp": f"2025-03-14T10:{minute:02}:00Z",
        "input": input,
        "output": output,
        "observations": [{"id": n} | step for n, step in enumerate(observations)],
    }


def step(type, input, output, **fields):
    return {"type": type, "input": input, "output": output, **fields}


def system(content):
    return {"role": "system", "content": content}


def test_a_session_spread_over_files_and_members_is_one_conversation_in_time_order():
    conversation = only(
        zipped(trace(3, "Bye", "Bye!"), trace(1, "Hi", "Hello")), trace(2, "A", "B")
    )
    assert script(conversation) == [
        *HELLO,
        "user: A",
        "assistant: B",
        "user: Bye",
        "assistant: Bye!",
    ]
    assert (conversation.id, conversation.date.minute) == ("s", 1)


def test_a_trace_that_two_exports_share_counts_once():
    week = [trace(1, "Hi", "Hello")]
    assert script(only(week, [*week, trace(2, "Thanks", "Welcome")])) == HELLO + THANKS


def test_a_greeting_that_answers_no_question_opens_its_session():
    conversation = only([trace(1, None, "Welcome"), trace(2, "Hi", "Hello")])
    assert script(conversation) == ["assistant: Welcome", *HELLO]


def test_interleaved_sessions_stay_apart():
    file = lines(*(trace(minute, "Hi", "Hello", "ab"[minute % 2]) for minute in range(4)))
    assert [(c.id, len(c.turns)) for c in conversations(file)] == [("a", 4), ("b", 4)]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.data())
def test_a_session_is_rebuilt_whatever_history_its_requests_repeat(data):
    words = st.sampled_from(["yes", "no", "Anything else?"])
    pairs = data.draw(st.lists(st.tuples(words, words), min_size=1, max_size=7))
    said = [message for question, reply in pairs for message in (user(question), bot(reply))]
    traces = []
    for index in range(0, len(said), 2):
        start = data.draw(st.integers(0, index))
        traces.append(trace(index, [system("Be kind."), *said[start : index + 1]], said[index + 1]))
    conversation = only(lines(*data.draw(st.permutations(traces))))
    assert [turn.as_message() for turn in conversation.turns] == [system("Be kind."), *said]


def test_history_that_was_edited_since_is_not_told_twice():
    second = trace(2, [user("Hi"), bot("Hello [trimmed]"), user("Thanks")], "Welcome")
    assert script(only([trace(1, "Hi", "Hello"), second])) == HELLO + THANKS


def test_an_exchange_whose_trace_is_missing_is_taken_from_the_history():
    history = [user("Hi"), bot("Hello"), user("A"), bot("B"), user("Thanks")]
    conversation = only([trace(1, "Hi", "Hello"), trace(3, history, "Welcome")])
    assert script(conversation) == [*HELLO, "user: A", "assistant: B", *THANKS]


def test_the_question_comes_from_the_outer_span_and_the_passages_from_the_retriever():
    steps = [
        step("RETRIEVER", "Hi", [{"page_content": "Greet people."}]),
        step("GENERATION", [system("Be kind."), user("Context: ... Question: Hi")], bot("Hello")),
    ]
    conversation = only(trace(1, {"question": "Hi"}, {"answer": "Hello"}, observations=steps))
    assert script(conversation) == ["system: Be kind.", *HELLO]
    assert conversation.turns[-1].retrieval_context == ("Greet people.",)


def test_a_tool_loop_is_told_once_and_side_calls_are_left_out():
    steps = [
        step("GENERATION", [system("Is it safe?"), user("Where?")], bot("yes")),
        step("GENERATION", OPENAI[:1], OPENAI[1]),
        step("TOOL", {}, "Leeds", name="track"),
        step("GENERATION", [user("Sub-agent, look it up.")], bot("Leeds"), parentObservationId=2),
        step("GENERATION", OPENAI[:3], OPENAI[3]),
        step("GENERATION", [system("Write a title."), user("Where?")], bot("A parcel")),
    ]
    assert script(only(trace(1, None, None, observations=steps))) == TRACKING


def test_tool_spans_give_the_calls_that_the_messages_lack():
    steps = [step("TOOL", {"parcel": 7}, "Leeds", name="track")]
    assert script(only(trace(1, "Where?", "In Leeds.", observations=steps))) == TRACKING


def test_a_langsmith_thread_is_in_the_metadata_and_the_session_id_is_only_the_project():
    def run(id, thread):
        fields = {"id": id, "run_type": "chain", "session_id": "project"}
        extra = {"metadata": {"thread_id": thread}}
        return fields | {"extra": extra, "inputs": {"input": "Hi"}, "outputs": {"output": "Hello"}}

    assert summary([run(1, "a"), run(2, "b"), run(3, "a")]) == ["b", "a"]


def test_a_downloaded_langfuse_session_names_its_traces():
    traces = [trace(1, "Hi", "Hello", None), trace(2, "Thanks", "Welcome", None)]
    assert script(only({"id": "s", "traces": traces})) == HELLO + THANKS


def test_a_langgraph_history_gives_its_last_state():
    def state(size):
        about = {"thread_id": "t", "checkpoint_id": size}
        return {"values": {"messages": OPENAI[:size]}, "checkpoint": about, "ts": 1.7e9 + size}

    assert script(only([state(size) for size in (4, 3, 2, 1, 0)])) == TRACKING


def test_a_model_call_without_content_is_reported_and_a_health_check_is_not():
    spans = [
        span({"http.route": "/health"}, trace_id="1"),
        span({"gen_ai.operation.name": "chat"}, trace_id="2"),
        span({"input.value": "Hi", "output.value": "Hello"}, trace_id="3"),
    ]
    rejection, found = outcomes(spans)
    assert (rejection.position, found.position) == ("item 2", "item 3")
    assert "content capture" in rejection.cause

"""One module for each format of record. Each has `matches(record)` and `read(record, context)`."""

from evals.readers.formats import (
    amazon_connect,
    bot_framework,
    chat,
    chatgpt,
    intercom,
    langfuse,
    langgraph,
    langsmith,
    opentelemetry,
    promptfoo,
    rasa,
    requests,
    zendesk,
)

# The first match wins, so the formats with the loosest tests come last.
FORMATS = (
    *(chatgpt, intercom, zendesk, rasa, amazon_connect, bot_framework, promptfoo),
    *(opentelemetry, langsmith, langfuse, langgraph, requests, chat),
)

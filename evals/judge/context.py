"""Whether a prompt fits a judge's context, without knowing the judge's tokenizer."""

import re

REPLY_TOKENS = 1024  # Ample for a verdict.
_THINKING_REPLY_TOKENS = 8192
_TEMPLATE_TOKENS = 64  # What a chat template puts around the prompt.
_MOST_CHARACTERS_A_TOKEN = 6  # Without spaces, and over a whole prompt.
_SLACK = 8  # Servers keep a few tokens of the context for themselves.

_TOKEN = re.compile(rb"[a-z]{1,3}|[^ ]| {2,4}")


def most_tokens(prompt: str) -> int:
    """A safe estimate. Outside ASCII it counts bytes, as a small English vocabulary does."""
    return _TOKEN.subn(b"", prompt.encode(errors="replace"))[1] + _TEMPLATE_TOKENS


def likely_tokens(prompt: str) -> int:
    """For forecasts of cost: today's vocabularies take about four bytes to a token."""
    return len(prompt.encode(errors="replace")) // 4


def fewest_tokens(prompt: str) -> int:
    return len(prompt.split())


def reply_limit(context_tokens: int | None) -> int:
    """Room for a model that thinks first, unless the context is known to be small."""
    if context_tokens is None:
        return _THINKING_REPLY_TOKENS
    return min(_THINKING_REPLY_TOKENS, max(REPLY_TOKENS, context_tokens // 8))


def was_cut(prompt: str, *, read: int, written: int, context_tokens: int | None) -> bool:
    """Whether a server that answered had dropped part of the prompt, as Ollama does silently."""
    # A context that fills during the reply is shifted, which also drops the prompt's start.
    if context_tokens and read + written >= context_tokens - _SLACK:
        return True
    # A proxy can hide the context's size, but a cut prompt still counts a round number of tokens.
    is_round = read > _SLACK and (read + _SLACK) % 1024 <= 2 * _SLACK
    return is_round and read < len("".join(prompt.split())) / _MOST_CHARACTERS_A_TOKEN

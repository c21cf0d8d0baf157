"""Serves an installed model, with a context that fits the work."""

import atexit
import contextlib
import threading
from collections.abc import Iterator
from dataclasses import dataclass

from portal.embedded.local_judge import ollama
from portal.embedded.local_judge.errors import LocalJudgeError
from portal.embedded.local_judge.installing import is_installed
from portal.embedded.local_judge.sources import locate

# Few sizes, because each change reloads the model. Memory grows with the size.
CONTEXTS = [4096, 8192, 16384, 32768]
LINGER_SECONDS = 60


@dataclass(frozen=True)
class Endpoint:
    url: str  # Ends in /v1.
    model: str
    context_tokens: int  # Less than was asked for if the model, or CONTEXTS, allows no more.


@contextlib.contextmanager
def serving(model: str, *, tokens: int) -> Iterator[Endpoint]:
    """Load the model with room for `tokens`: the longest prompt and its reply."""
    key = locate(model).key
    if not is_installed(model):
        raise LocalJudgeError(
            f"{model} is not installed on this machine. Run: turnmark prepare --local-judge {model}"
        )
    with _lingering() as service:
        service.enter_context(ollama.running())
        try:
            endpoint = _load(key, tokens)
        except ollama.RefusalError as refusal:
            raise LocalJudgeError(
                f"Ollama could not load {model}: {refusal}. Free some memory, or choose a "
                "smaller model."
            ) from refusal
        yield endpoint


def _load(key: str, tokens: int) -> Endpoint:
    facts = ollama.ask("show", json={"model": key})["model_info"]
    trained_for = facts.get(f"{facts['general.architecture']}.context_length", CONTEXTS[-1])
    context = min(next((size for size in CONTEXTS if size >= tokens), CONTEXTS[-1]), trained_for)
    # Requests to /v1 cannot set a context, so each size is a model that shares the same weights.
    parameters = {"num_ctx": context, "num_thread": ollama.threads()}
    name = f"{key}:{context}-{parameters['num_thread']}"
    try:
        ollama.ask("show", json={"model": name})
    except ollama.RefusalError:
        ollama.ask("create", json={"model": name, "from": key, "parameters": parameters})
    ollama.ask("generate", json={"model": name})
    return Endpoint(f"{ollama.url()}/v1", name, context)


@contextlib.contextmanager
def _lingering() -> Iterator[contextlib.ExitStack]:
    """Close the stack a while after the block, so that a run's next job finds the model loaded."""
    stack = contextlib.ExitStack()

    def close() -> None:
        atexit.unregister(close)
        stack.close()

    atexit.register(close)
    try:
        yield stack
    finally:
        timer = threading.Timer(LINGER_SECONDS, close)
        timer.daemon = True
        timer.start()

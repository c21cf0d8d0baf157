"""The portal's one way to the embedding model."""

from functools import cache
from typing import TYPE_CHECKING

from portal import environment

if TYPE_CHECKING:
    from evals.embedding import Embedder


@cache
def load_embedder() -> "Embedder":
    from evals.embedding import MODEL, Embedder  # The web process never loads a model runtime.

    try:
        return Embedder(environment.cache_dir())
    except Exception as error:  # The hub's and the runtime's errors share no narrower class.
        raise environment.SetupError(
            f"The model that groups failures, {MODEL}, could not be downloaded from "
            f"huggingface.co or loaded ({type(error).__name__}). Triage works without it."
        ) from error

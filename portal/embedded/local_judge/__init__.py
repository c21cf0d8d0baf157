"""The built-in judge: a model from Hugging Face or a folder, served by the embedded Ollama."""

from portal.embedded.local_judge.errors import LocalJudgeError
from portal.embedded.local_judge.installing import download_size, install, is_installed
from portal.embedded.local_judge.service import Endpoint, serving
from portal.embedded.local_judge.suggestions import RECOMMENDED, SMALL, Suggestion, default_model

__all__ = [
    "RECOMMENDED",
    "SMALL",
    "Endpoint",
    "LocalJudgeError",
    "Suggestion",
    "default_model",
    "download_size",
    "install",
    "is_installed",
    "serving",
]

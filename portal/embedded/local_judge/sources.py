"""What a model's name means, and which of its files Ollama needs."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from portal import environment
from portal.embedded.local_judge.errors import LocalJudgeError

_HUB_NAME = re.compile(
    r"(?:(?:https?://)?(?:www\.)?(?:huggingface|hf)\.co/)?"
    r"(?P<repository>\w[\w.-]*/\w[\w.-]*)"
    r"(?::(?P<tag>[\w.-]+)|/(?:blob|resolve)/main/(?P<file>[\w.-]+\.gguf)|/tree/main|/)?(?:\?.*)?",
    re.ASCII,
)
_WEIGHTS = ["model.safetensors", "model-*-of-*.safetensors"]
_COMPANIONS = [
    "added_tokens.json",
    "chat_template.jinja",
    "config.json",
    "generation_config.json",
    "special_tokens_map.json",
    "tokenizer.json",
    "tokenizer.model",
    "tokenizer_config.json",
]
_QUANTIZATIONS = ["Q4_K_M", "Q4_K_S", "Q5_K_M", "Q4_0", "Q8_0", "F16"]  # Best trade-off first.


def store() -> Path:
    return environment.cache_dir() / "local-judge"


@dataclass(frozen=True)
class HubModel:
    repository: str
    variant: str  # A quantization or a file's name, or empty.

    @property
    def key(self) -> str:
        return _key(self.repository.split("/")[1], f"{self.repository}:{self.variant}".lower())


@dataclass(frozen=True)
class DiskModel:
    files: list[Path]

    @property
    def key(self) -> str:
        """Changes with the files, so that retrained weights are never mistaken for the old."""
        first = self.files[0]
        stamps = [
            (file.resolve(), file.stat().st_size, file.stat().st_mtime_ns) for file in self.files
        ]
        return _key(first.stem if first.suffix == ".gguf" else first.parent.name, repr(stamps))


def locate(model: str) -> HubModel | DiskModel:
    model = model.strip().strip("'\"")
    try:
        path = Path(model).expanduser().absolute()
        if model and path.is_dir():
            names = choose_files(model, (file.name for file in path.iterdir()))
            return DiskModel([path / name for name in names])
        if path.is_file():
            return DiskModel([path.with_name(name) for name in choose_files(model, [path.name])])
    except (OSError, ValueError, RuntimeError) as error:
        raise LocalJudgeError(
            f"Cannot read {model}. Check the path and its permissions."
        ) from error
    if match := _HUB_NAME.fullmatch(model):
        return HubModel(match["repository"], match["tag"] or match["file"] or "")
    raise LocalJudgeError(
        f"“{model}” is neither a folder on the server nor a Hugging Face name. A name has two "
        "parts, as in HuggingFaceTB/SmolLM2-135M-Instruct."
    )


def choose_files(model: str, names: Iterable[str], variant: str = "") -> list[str]:
    """Return one GGUF file if there is any, or else the safetensors and what describes them."""
    names = sorted(name for name in names if "/" not in name)
    ggufs = [name for name in names if _is_whole_gguf(name)]
    for wanted in [variant] if variant else _QUANTIZATIONS:
        ending = re.compile(rf"(^|[._-]){re.escape(wanted)}(\.gguf)?$", re.IGNORECASE)
        if matches := [name for name in ggufs if ending.search(name)]:
            return [min(matches, key=len)]
    if len(ggufs) == 1 and not variant:
        return ggufs
    if ggufs:
        raise LocalJudgeError(f"Name one of the files of {model}: {', '.join(ggufs)}.")
    weights = [name for name in names if any(fnmatch(name, pattern) for pattern in _WEIGHTS)]
    if variant or not weights or "config.json" not in names:
        wanted = "no GGUF file" if variant else "neither a GGUF file nor safetensors with a config"
        raise LocalJudgeError(f"{model} has {wanted}. Choose another model.")
    return weights + [name for name in names if name in _COMPANIONS]


def _is_whole_gguf(name: str) -> bool:
    return name.endswith(".gguf") and not re.search(r"mmproj|imatrix|-\d+-of-\d+\.", name)


def _key(title: str, identity: str) -> str:
    """Return a name that suits Ollama and the file system, and that a person can still read."""
    slug = re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-")[:50] or "model"
    return f"{slug}-{hashlib.sha256(identity.encode()).hexdigest()[:8]}"

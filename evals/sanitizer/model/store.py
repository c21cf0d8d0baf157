"""Keeps each model, ready to run, in its own folder of the cache."""

import hashlib
import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock
from tokenizers import Tokenizer
from tokenizers.implementations.bert_wordpiece import BertWordPieceTokenizer

DEFAULT_MODEL = "dslim/distilbert-NER"
_FORMAT = 2  # Raise it when the graph changes, so that cached ones are rebuilt.
_FILES = [
    "config.json",
    "model.safetensors",
    "tokenizer.json",
    "tokenizer_config.json",
    "vocab.txt",
]


def prepared(model: str, cache_dir: Path) -> Path:
    """The folder that holds the model's graph, tokenizer and config. Only the first call works."""
    source = Path(model).expanduser()
    files = [source / name for name in _FILES if (source / name).is_file()]
    # A folder's files can be replaced, while a hub model stays as first downloaded.
    stamps = [(str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    name = hashlib.sha256(json.dumps([_FORMAT, stamps or model]).encode()).hexdigest()[:16]
    folder = cache_dir / "names" / name
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")), TemporaryDirectory(dir=folder.parent) as work:
            if not folder.is_dir():
                draft = Path(work, "draft")
                _convert(source if source.is_dir() else _download(model, Path(work)), draft)
                draft.rename(folder)
    return folder


def _download(model: str, work: Path) -> Path:
    from huggingface_hub import snapshot_download

    print(f"Downloading {model}, which finds names (first use only)...", file=sys.stderr)
    return Path(snapshot_download(model, allow_patterns=_FILES, local_dir=work / "download"))


def _convert(source: Path, target: Path) -> None:
    from evals.sanitizer.model.graph import build

    target.mkdir()
    shutil.copyfile(source / "config.json", target / "config.json")
    if (source / "tokenizer.json").is_file():
        tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    else:
        lowercase = json.loads((source / "tokenizer_config.json").read_bytes()).get("do_lower_case")
        pieces = BertWordPieceTokenizer(str(source / "vocab.txt"), lowercase=bool(lowercase))
        tokenizer = Tokenizer.from_str(pieces.to_str())
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.save(str(target / "tokenizer.json"))
    config = json.loads((source / "config.json").read_bytes())
    build(source / "model.safetensors", config, target / "model.onnx")

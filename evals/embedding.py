"""Sentences as unit vectors, by a small local model, so that like meanings lie close together."""

from collections.abc import Sequence
from pathlib import Path

import evals.sanitizer.model  # noqa: F401  It silences the libraries' telemetry, so it comes first.

# isort: split
import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from evals.grouping import Vectors

MODEL = "Xenova/all-MiniLM-L6-v2"  # The sentence-transformers model, as ONNX in 8 bits: 23 MB.
_FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
_LONGEST = 128  # Tokens. A reason names its fault well before that.


class Embedder:
    def __init__(self, cache_dir: Path) -> None:
        folder = cache_dir / "embedding"
        for name in _FILES:
            if not (folder / name).is_file():
                hf_hub_download(MODEL, name, local_dir=folder)
        vocabulary, graph = (str(folder / name) for name in _FILES)
        self._tokenizer = Tokenizer.from_file(vocabulary)
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_LONGEST)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            graph, options, providers=["CPUExecutionProvider"]
        )

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One at a time, because in 8 bits a text's vector would depend on the rest of a batch."""
        vectors = {text: self._embed(text) for text in set(texts)}
        return np.stack([vectors[text] for text in texts])

    def _embed(self, text: str) -> Vectors:
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        given = {"attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = self._session.run(None, {"input_ids": ids, **given})[0][0].mean(axis=0)
        return np.asarray(mean / np.linalg.norm(mean), np.float32)

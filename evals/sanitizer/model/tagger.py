"""Runs the model on one text at a time, so that no text's result depends on another's."""

import json
import re
from pathlib import Path

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from numpy.typing import NDArray
from tokenizers import Tokenizer

_WINDOW = 128  # Tokens. Attention costs its square, and a name needs less context than this.
_OVERLAP = 24
_PERSON = re.compile(r"(?i)(.-)?(per|person|name|(first|given|middle|last|sur|family)_?name)")
_PLACE = re.compile(r"(?i)(.-)?(loc|location|gpe|city|state|country)")


class Tagger:
    def __init__(self, folder: Path) -> None:
        labels = json.loads((folder / "config.json").read_bytes()).get("id2label", {})
        self._groups: tuple[list[int], ...] = [], [], []
        for index, label in labels.items():
            if label != "O":
                group = 0 if _PERSON.fullmatch(label) else 1 if _PLACE.fullmatch(label) else 2
                self._groups[group].append(int(index))
        if not self._groups[0]:
            raise ValueError("it has no label for people, such as B-PER")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.enable_truncation(_WINDOW, stride=_OVERLAP)
        # Words that have a token to themselves were common in the text that the model learnt from.
        vocabulary = self._tokenizer.get_vocab()
        marked = frozenset(token[1:] for token in vocabulary if token[0] in "Ġ▁")
        self.words = marked if len(marked) > len(vocabulary) / 10 else frozenset(vocabulary)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            folder / "model.onnx", options, providers=["CPUExecutionProvider"]
        )

    def tag(self, text: str) -> NDArray[np.float32]:
        """For each character, the chance that it names a person, a place, or something else."""
        chances = np.zeros((len(text), 3), np.float32)
        encoding = self._tokenizer.encode(text)
        for window in [encoding, *encoding.overflowing]:
            (labels,) = self._session.run(None, {"ids": np.array(window.ids, np.int64)})
            rows = np.stack([labels[:, group].sum(axis=1) for group in self._groups], axis=1)
            for (start, end), row in zip(window.offsets, rows, strict=True):
                np.maximum(chances[start:end], row, out=chances[start:end])
        return chances

"""Grouping reasons by their unit vectors. Two groups are as alike as their average pair."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from evals.sanitizer.placeholders import PLACEHOLDER

Vectors = NDArray[np.float32]

ALIKE = 0.3  # The least likeness within a group. docs/triage.md says how it was chosen.

_SPEAKERS = re.compile(r"(?i)\b(?:the |an? )?(?:assistant|chatbot|bot|user|customer)(?:['’]s)?\b")
_TURNS = re.compile(
    r"(?i),? ?\(?\b(?:(?:in|at|from|of|after|by|on) )?turns? #?\d+(?:(?:, | and | to |[-–])\d+)*\)?"
)


def gist(reason: str) -> str:
    """The reason without what differs between two conversations that have the same fault."""
    plain = " ".join(PLACEHOLDER.sub("…", _TURNS.sub("", reason)).split()).lstrip(",:; ")
    return plain[:1].upper() + plain[1:] or reason


def essence(reason: str) -> str:
    """What is embedded. Every reason names the speakers, which would make them all look alike."""
    return _SPEAKERS.sub("", gist(reason)).strip() or reason


def group(vectors: Vectors, known: Sequence[Vectors] = (), alike: float = ALIKE) -> list[int]:
    """Number each vector's group. `known` are the mean vectors of the groups from 0 up."""
    labels = np.full(len(vectors), -1)
    if len(known):
        likeness = vectors @ np.stack(known).T
        labels = np.where(likeness.max(axis=1) >= alike, likeness.argmax(axis=1), -1)
    strangers = np.flatnonzero(labels < 0)
    labels[strangers] = len(known) + _agglomerate(vectors[strangers], alike)
    return [int(label) for label in labels]


def _agglomerate(vectors: Vectors, alike: float) -> NDArray[np.int64]:
    """Join the two groups that are most alike, until no two are alike enough."""
    labels, sizes = np.arange(len(vectors)), np.ones(len(vectors))
    likeness = vectors @ vectors.T
    np.fill_diagonal(likeness, -np.inf)
    for _ in range(len(vectors) - 1):
        kept, gone = divmod(int(likeness.argmax()), len(vectors))
        if likeness[kept, gone] < alike:
            break
        joined = np.average(likeness[[kept, gone]], axis=0, weights=sizes[[kept, gone]])
        likeness[kept], likeness[:, kept] = joined, joined
        likeness[gone], likeness[:, gone] = -np.inf, -np.inf
        sizes[kept] += sizes[gone]
        labels[labels == gone] = kept
    return np.unique(labels, return_inverse=True)[1]


def smaller_half(vectors: Vectors) -> list[int]:
    """Cut a group across the direction in which it varies most. Empty if all are the same."""
    centred = vectors - vectors.mean(axis=0)
    along = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1]
    sides = np.flatnonzero(along > 1e-3), np.flatnonzero(along <= 1e-3)
    return [int(index) for index in min(sides, key=len)]

import json
import math
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from safetensors.numpy import save_file

from evals.sanitizer.engine import Sanitizer
from evals.sanitizer.model import store
from evals.sanitizer.model.tagger import Tagger
from evals.sanitizer.outcome import ModelUnavailableError
from evals.sanitizer.policy import Policy

WIDTH = 8
VOCABULARY = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "Zorblat", "left"]


@pytest.fixture
def folder(tmp_path):
    """A one-layer BERT that passes its embeddings through, and knows one name."""
    words = np.tile(np.eye(WIDTH)[0], (len(VOCABULARY), 1))
    words[VOCABULARY.index("Zorblat")] = np.eye(WIDTH)[1]
    tensors = {
        "bert.embeddings.word_embeddings.weight": words,
        "bert.embeddings.position_embeddings.weight": np.zeros((128, WIDTH)),
        "bert.embeddings.token_type_embeddings.weight": np.zeros((2, WIDTH)),
        "classifier.weight": np.eye(2, WIDTH),
        "classifier.bias": np.zeros(2),
    }
    layer = "bert.encoder.layer.0."
    for name in ("query", "key", "value"):
        tensors[f"{layer}attention.self.{name}.weight"] = np.eye(WIDTH)
    for name in ("attention.output", "intermediate", "output"):
        tensors[f"{layer}{name}.dense.weight"] = np.eye(WIDTH) * (name == "intermediate")
    for name in ("bert.embeddings", f"{layer}attention.output", f"{layer}output"):
        tensors[f"{name}.LayerNorm.weight"] = np.ones(WIDTH)
    for name in [name for name in tensors if name.startswith("bert") and "_emb" not in name]:
        tensors[name.replace("weight", "bias")] = np.zeros(WIDTH)
    config = {"model_type": "bert", "hidden_act": "gelu", "id2label": {0: "O", 1: "B-PER"}}
    config |= {"num_attention_heads": 2, "num_hidden_layers": 1}
    (path := tmp_path / "model").mkdir()
    save_file({k: v.astype(np.float32) for k, v in tensors.items()}, path / "model.safetensors")
    (path / "config.json").write_text(json.dumps(config))
    (path / "tokenizer_config.json").write_text("{}")
    (path / "vocab.txt").write_text("\n".join(VOCABULARY))
    return path


def test_the_graph_computes_what_the_weights_say(folder, tmp_path):
    chances = Tagger(store.prepared(str(folder), tmp_path)).tag("Zorblat left")[:, 0]
    # Normalising a one-hot vector leaves its peak this far above the rest.
    expected = 1 / (1 + math.exp(-WIDTH / math.sqrt(WIDTH - 1)))
    assert (chances[0], chances[-1]) == pytest.approx((expected, 1 - expected), abs=1e-4)


def test_the_default_model_tells_a_person_from_a_place(model_cache):
    tagger = Tagger(store.prepared(store.DEFAULT_MODEL, model_cache))
    chances = tagger.tag("Angela Merkel flew to Lisbon.")
    assert chances[0, 0] > 0.9
    assert chances[-2, 1] > 0.9


def test_a_model_from_a_folder_covers_the_languages_named_for_it(folder, tmp_path, chat):
    sanitizer = Sanitizer.load(cache_dir=tmp_path, model=str(folder), languages=["DE-ch", " en"])
    raws = [
        chat("Zorblat möchte die Bestellung bitte stornieren."),
        chat("Здравствуйте, где заказ?"),
    ]
    german, russian = sanitizer.sanitize(raws, Policy())
    assert german.conversation.turns[0].content.startswith("<PERSON_1> möchte die Bestellung")
    assert (german.uncovered_language, russian.uncovered_language) == (False, True)


def test_first_uses_at_the_same_time_build_the_model_once(folder, tmp_path, monkeypatch):
    builds, convert = [], store._convert
    monkeypatch.setattr(store, "_convert", lambda *paths: builds.append(convert(*paths)))
    with ThreadPoolExecutor(4) as pool:
        folders = set(pool.map(store.prepared, [str(folder)] * 4, [tmp_path] * 4))
    assert len(builds) == len(folders) == 1


def test_a_model_without_its_weights_says_what_to_do(folder, tmp_path):
    (folder / "model.safetensors").unlink()
    with pytest.raises(ModelUnavailableError, match="TURNMARK_NER_MODEL to a folder"):
        Sanitizer.load(cache_dir=tmp_path, model=str(folder))


def test_an_unknown_language_code_is_named(folder, tmp_path):
    with pytest.raises(ModelUnavailableError, match="unknown codes: german"):
        Sanitizer.load(cache_dir=tmp_path, model=str(folder), languages=["German"])


@pytest.mark.usefixtures("sanitizer")
def test_a_cached_model_opens_no_connection(model_cache):
    program = """
import sys, pathlib
events = []
watched = "socket.connect", "socket.getaddrinfo"
sys.addaudithook(lambda event, _: event in watched and events.append(event))
from evals.conversation import RawConversation, Turn
from evals.sanitizer.engine import Policy, Sanitizer
raw = RawConversation(turns=[Turn(role="user", content="Zorblat: z@example.org, 415-555-0136")])
(done,) = Sanitizer.load(cache_dir=pathlib.Path(sys.argv[1])).sanitize([raw], Policy())
print(type(done).__name__, events)
"""
    assert run(program, model_cache) == "Sanitized []"


def test_the_modules_of_the_web_process_load_no_model_runtime():
    program = """
import sys
from evals.sanitizer import fields, outcome, phrases, placeholders, policy, reading, rewrite, spans
print({"presidio_analyzer", "spacy", "numpy", "onnxruntime", "tokenizers"} & set(sys.modules))
"""
    assert run(program) == "set()"


def run(program, *arguments):
    return subprocess.check_output([sys.executable, "-c", program, *arguments], text=True).strip()

import pytest

from portal.embedded.local_judge import LocalJudgeError, is_installed
from portal.embedded.local_judge.sources import HubModel, choose_files, locate

GGUFS = ["m-BF16.gguf", "m-F16.gguf", "m-Q4_K_M.gguf", "m-Q8_0.gguf", "mmproj-Q4_K_M.gguf"]


@pytest.mark.parametrize(
    ("typed", "variant"),
    [
        (" acme/judge-4.1B ", ""),
        ("https://huggingface.co/acme/judge-4.1B/tree/main", ""),
        ("hf.co/acme/judge-4.1B:Q8_0", "Q8_0"),
        ("https://huggingface.co/acme/judge-4.1B/resolve/main/m.gguf?download=true", "m.gguf"),
    ],
)
def test_a_name_may_be_typed_or_pasted_from_the_hub(typed, variant):
    assert locate(typed) == HubModel("acme/judge-4.1B", variant)


@pytest.mark.parametrize(
    "typed", ["", "llama3:8b", "/no/such/folder", "../a/b", "a\0b", "a" * 5000]
)
def test_anything_else_is_refused_and_never_installed(typed):
    with pytest.raises(LocalJudgeError):
        locate(typed)
    assert not is_installed(typed)


@pytest.mark.parametrize(
    ("names", "variant", "chosen"),
    [
        (GGUFS, "", ["m-Q4_K_M.gguf"]),
        (GGUFS, "f16", ["m-F16.gguf"]),
        (GGUFS, "m-Q8_0.gguf", ["m-Q8_0.gguf"]),
        (["tuned.gguf", "README.md"], "", ["tuned.gguf"]),
        (
            ["config.json", "consolidated.safetensors", "model.safetensors", "onnx/model.onnx"],
            "",
            ["model.safetensors", "config.json"],
        ),
    ],
)
def test_only_one_copy_of_the_weights_is_chosen(names, variant, chosen):
    assert choose_files("acme/judge", names, variant) == chosen


@pytest.mark.parametrize(
    ("names", "variant", "advice"),
    [
        (GGUFS, "Q2_K", "Name one of the files of acme/judge: m-BF16.gguf"),
        (["config.json", "pytorch_model.bin"], "", "Choose another model"),
    ],
)
def test_a_choice_that_cannot_be_made_is_explained(names, variant, advice):
    with pytest.raises(LocalJudgeError, match=advice):
        choose_files("acme/judge", names, variant)


def test_a_folder_with_new_weights_is_a_new_model(tmp_path):
    (tmp_path / "tuned.gguf").write_bytes(b"first")
    before = locate(str(tmp_path)).key
    assert locate(f"{tmp_path}/tuned.gguf").key == before
    (tmp_path / "tuned.gguf").write_bytes(b"retrained")
    assert locate(str(tmp_path)).key != before

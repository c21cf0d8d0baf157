"""A model of a few random weights goes from a stand-in hub through the real Ollama."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import gguf
import huggingface_hub.constants
import numpy
import pytest
from tokenizers.pre_tokenizers import ByteLevel

from portal import environment
from portal.embedded import local_judge
from portal.embedded.local_judge import LocalJudgeError, ollama, service
from tests.portal.embedded.installation import eventually

TEMPLATE = (
    "{{ bos_token }}{% for message in messages %}[{{ message.role }}] {{ message.content }}"
    "{{ eos_token }}{% endfor %}{% if add_generation_prompt %}{{ '{{answer}}' }}{% endif %}"
)


class CancelledError(Exception):
    pass


@pytest.fixture(scope="module")
def weights(tmp_path_factory):
    tokens = ["<s>", "</s>", "ab", *sorted(ByteLevel.alphabet())]
    width, path = 256, tmp_path_factory.mktemp("a model") / "tiny.gguf"
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(10_000)
    writer.add_embedding_length(width)
    writer.add_feed_forward_length(width)
    writer.add_block_count(1)
    writer.add_head_count(4)
    writer.add_layer_norm_rms_eps(1e-5)
    writer.add_tokenizer_model("gpt2")
    writer.add_token_list(tokens)
    writer.add_token_types([3, 3] + [1] * (len(tokens) - 2))
    writer.add_token_merges(["a b"])
    writer.add_bos_token_id(0)
    writer.add_eos_token_id(1)
    writer.add_chat_template(TEMPLATE)
    matrices = ["attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"]
    shapes = {f"blk.0.{name}": (width, width) for name in matrices}
    shapes |= dict.fromkeys(["blk.0.attn_norm", "blk.0.ffn_norm", "output_norm"], width)
    random = numpy.random.default_rng(0)
    for name, shape in (shapes | {"token_embd": (len(tokens), width)}).items():
        writer.add_tensor(f"{name}.weight", random.random(shape, numpy.float32) / 100)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path


@pytest.fixture(autouse=True)
def cache(installation, monkeypatch):
    """Keep the installed Ollama, but give it an empty store and a data folder of its own."""
    programs = ollama.PROGRAM.install().parents[1]
    cache = installation.folder / "cache"
    cache.mkdir()
    (cache / "programs").symlink_to(programs)
    monkeypatch.setattr(environment, "cache_dir", lambda: cache)
    monkeypatch.setattr(environment, "data_dir", lambda: installation.data)
    monkeypatch.setattr(service, "LINGER_SECONDS", 0)
    return cache


@pytest.fixture
def ranges(weights, monkeypatch):
    """Serve the weights as acme/tiny, and list the offset at which each download began."""
    content, asked = weights.read_bytes(), []
    listing = {"id": "acme/tiny", "sha": "a" * 40, "siblings": [{"rfilename": "tiny-Q4_K_M.gguf"}]}

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            if "acme/tiny" not in self.path:
                self.answer(403, b"")
            elif self.path.startswith("/api/"):
                self.answer(200, json.dumps(listing).encode())
            else:
                asked.append(int(self.headers["Range"].strip("bytes=-")))
                self.answer(206, content[asked[-1] :])

        def do_HEAD(self):
            self.answer(200, content)

        def answer(self, status, body):
            self.send_response(status)
            self.send_header("Content-Length", len(body))
            self.end_headers()
            if self.command == "GET":
                with contextlib.suppress(ConnectionError):
                    self.wfile.write(body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, args=[0.01], daemon=True).start()
        address = f"http://127.0.0.1:{hub.server_port}"
        monkeypatch.setattr(huggingface_hub.constants, "ENDPOINT", address)
        monkeypatch.setattr(
            huggingface_hub.constants,
            "HUGGINGFACE_CO_URL_TEMPLATE",
            address + "/{repo_id}/resolve/{revision}/{filename}",
        )
        yield asked
        hub.shutdown()


def test_a_cancelled_download_goes_on_where_it_stopped(weights, ranges, cache):
    def cancel(done, total):
        if done:
            raise CancelledError

    size, steps = weights.stat().st_size, []
    assert local_judge.download_size("acme/tiny") == size
    with pytest.raises(CancelledError):
        local_judge.install("acme/tiny", cancel)
    assert not local_judge.is_installed("acme/tiny")

    local_judge.install("acme/tiny", lambda *step: steps.append(step))
    assert local_judge.is_installed("acme/tiny")
    assert ranges == [0, 2**20]
    assert steps == sorted(steps)
    assert steps[-1] == (size, size)
    kept = sum(file.stat().st_size for file in (cache / "local-judge").rglob("*") if file.is_file())
    assert size <= kept < size * 1.1


def test_a_refused_download_says_to_choose_another_model(ranges):
    with pytest.raises(LocalJudgeError, match=r"acme/gated was refused.*choose another"):
        local_judge.install("acme/gated", print)


def test_a_damaged_model_is_refused(installation):
    (installation.folder / "half.gguf").write_bytes(b"GGUF\x03\0\0\0")
    with pytest.raises(LocalJudgeError, match=r"Ollama cannot run.*Choose another"):
        local_judge.install(str(installation.folder), print)
    assert not local_judge.is_installed(str(installation.folder))


def test_a_folder_is_served_with_its_own_template_and_a_context_that_fits(weights, installation):
    model = str(weights.parent)
    with (
        pytest.raises(LocalJudgeError, match="not installed"),
        local_judge.serving(model, tokens=1),
    ):
        pass
    local_judge.install(model, print)

    for tokens, context in [(100, 4096), (5000, 8192), (500_000, 10_000)]:
        with local_judge.serving(model, tokens=tokens) as endpoint:
            assert endpoint.context_tokens == context
            (loaded,) = ollama.ask("ps", "GET")["models"]
            assert (loaded["name"], loaded["context_length"]) == (endpoint.model, context)
            request = {"model": endpoint.model, "messages": [{"role": "user", "content": "Hi"}]}
            prompt = ollama.ask("chat", json=request | {"_debug_render_only": True})["_debug_info"]
            assert prompt["rendered_template"] == "[user] Hi</s>{{answer}}"
            sockets = [s for p in installation.processes("ollama") for s in p.net_connections()]
            assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}
    eventually(lambda: not installation.processes())


def test_a_killed_ollama_comes_back_at_the_same_address(weights, installation):
    local_judge.install(str(weights), print)
    with local_judge.serving(str(weights), tokens=100) as endpoint:
        runners = set(installation.processes("ollama runner"))
        (server,) = set(installation.processes("ollama serve"))
        server.kill()
        eventually(lambda: set(installation.processes("ollama serve")) - {server})
        eventually(ollama.SERVICE.is_ready)
        assert endpoint.url == f"{ollama.url()}/v1"
        assert runners
        assert not runners & set(installation.processes())

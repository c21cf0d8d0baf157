"""Gets a model into Ollama's store. The hub and model formats are imported only when needed."""

import contextlib
import fcntl
import hashlib
import shutil
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from portal.embedded.local_judge import ollama
from portal.embedded.local_judge.errors import LocalJudgeError
from portal.embedded.local_judge.sources import DiskModel, locate, store


def download_size(model: str) -> int:
    """Return the bytes that installing would download. For a hub model, this asks the hub."""
    from portal.embedded.local_judge import hub

    source = locate(model)
    return 0 if isinstance(source, DiskModel) else sum(file.size for file in hub.list_files(source))


def is_installed(model: str) -> bool:
    try:
        return _receipt(locate(model).key).exists()
    except LocalJudgeError:
        return False


def install(model: str, progress: Callable[[int, int], None]) -> None:
    """Download and import the model. An exception from `progress` cancels, and is passed on."""
    from portal.embedded.local_judge import hub

    source = locate(model)
    key = source.key
    downloads = store() / "downloads" / key
    if _receipt(key).exists():
        return
    with _turn_to_install(partial(progress, 0, 0)):
        if _receipt(key).exists():
            return
        if isinstance(source, DiskModel):
            files = source.files
        else:
            files = hub.download(source, downloads, progress)
        total = sum(file.stat().st_size for file in files)
        try:
            with ollama.running():
                _import(key, files, partial(progress, total, total))
        except ollama.RefusalError as refusal:
            shutil.rmtree(downloads, ignore_errors=True)
            raise LocalJudgeError(
                f"Ollama cannot run {model}: {refusal}. Choose another model, or a GGUF version "
                "of this one."
            ) from refusal
        _receipt(key).touch()
        shutil.rmtree(downloads, ignore_errors=True)


def _receipt(key: str) -> Path:
    return store() / f"{key}.installed"


@contextlib.contextmanager
def _turn_to_install(waiting: Callable[[], None]) -> Iterator[None]:
    try:
        store().mkdir(parents=True, exist_ok=True)
        with (store() / "lock").open("w") as lock:
            while True:
                with contextlib.suppress(BlockingIOError):
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    break
                waiting()
                time.sleep(0.5)
            yield
    except OSError as error:
        if not error.errno:
            raise
        raise LocalJudgeError(
            f"Cannot install the model ({error.filename or store()}: {error.strerror}). "
            "TURNMARK_CACHE_DIR must be writable, with room for three times the model's size."
        ) from error


def _import(key: str, files: list[Path], working: Callable[[], None]) -> None:
    from portal.embedded.local_judge import chat_template

    try:
        digests = {file.name: _upload(file, working) for file in files}
        request = {"model": key, "files": digests, "template": chat_template.for_ollama(files)}
        for _ in ollama.call("create", json=request):
            working()
        try:
            # Ollama imports some models that it cannot load, or that cannot write.
            options = {"num_predict": 1, "num_ctx": 2048, "num_thread": ollama.threads()}
            ollama.ask("generate", json={"model": key, "prompt": "Hello", "options": options})
        except ollama.RefusalError:
            ollama.ask("delete", "DELETE", json={"model": key})
            raise
    finally:
        _remove_unused_blobs()


def _upload(file: Path, working: Callable[[], None]) -> str:
    def chunks() -> Iterator[bytes]:
        with file.open("rb") as stream:
            while chunk := stream.read(2**24):
                working()
                yield chunk

    digest = hashlib.sha256()
    for chunk in chunks():
        digest.update(chunk)
    name = f"sha256:{digest.hexdigest()}"
    if not (ollama.models() / "blobs" / name.replace(":", "-")).exists():
        ollama.ask(f"blobs/{name}", content=chunks())
    return name


def _remove_unused_blobs() -> None:
    """Ollama keeps the files that it has converted, which doubles the space that a model takes."""
    manifests = [path for path in (ollama.models() / "manifests").rglob("*") if path.is_file()]
    used = "".join(path.read_text() for path in manifests)
    for blob in (ollama.models() / "blobs").glob("sha256-*"):
        # A small one may belong to a manifest that `serving` is writing just now.
        if blob.name.replace("-", ":") not in used and blob.stat().st_size > 2**16:
            blob.unlink()

"""Downloads from Hugging Face. Its own downloader can neither report bytes nor be cancelled."""

import contextlib
import os
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from pathlib import Path

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

import httpx
import huggingface_hub
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled
from huggingface_hub.utils import build_hf_headers, hf_raise_for_status  # type: ignore[attr-defined]

from portal.embedded.local_judge.errors import LocalJudgeError
from portal.embedded.local_judge.sources import HubModel, choose_files

TIMEOUT_SECONDS = 30
STALL_SECONDS = 300


@dataclass(frozen=True)
class File:
    name: str
    url: str
    size: int
    version: str


def list_files(model: HubModel) -> list[File]:
    with _explained(model):
        info = huggingface_hub.HfApi().model_info(model.repository, timeout=TIMEOUT_SECONDS)
        names = [sibling.rfilename for sibling in info.siblings or []]
        files = []
        for name in choose_files(model.repository, names, model.variant):
            url = huggingface_hub.hf_hub_url(model.repository, name, revision=info.sha)
            size = huggingface_hub.get_hf_file_metadata(url, timeout=TIMEOUT_SECONDS).size
            files.append(File(name, url, size or 0, info.sha or "main"))
        return files


def download(model: HubModel, folder: Path, progress: Callable[[int, int], None]) -> list[Path]:
    """Fetch the model's files into the folder, going on from where an earlier try stopped."""
    files = list_files(model)
    paths = [folder / file.version / file.name for file in files]
    done, total = 0, sum(file.size for file in files)
    progress(done, total)
    for file, path in zip(files, paths, strict=True):
        path.parent.mkdir(parents=True, exist_ok=True)
        with contextlib.closing(_fetch(model, file, path)) as lengths:
            for length in lengths:
                progress(done + length, total)
        done += file.size
    return paths


def _fetch(model: HubModel, file: File, path: Path) -> Generator[int, None, None]:
    """Yield the file's length as it grows."""
    with path.open("ab") as target, _explained(model):
        if target.tell() != file.size:
            headers = build_hf_headers() | {
                "Range": f"bytes={target.tell()}-",
                "Accept-Encoding": "identity",
            }
            with huggingface_hub.get_session().stream(
                "GET", file.url, headers=headers, follow_redirects=True, timeout=STALL_SECONDS
            ) as response:
                hf_raise_for_status(response)
                if response.status_code != httpx.codes.PARTIAL_CONTENT:
                    target.seek(0)
                    target.truncate()
                for chunk in response.iter_bytes(2**20):
                    target.write(chunk)
                    yield target.tell()
        if target.tell() != file.size:
            path.unlink()
            raise LocalJudgeError(f"{file.name} arrived with the wrong size. Try again.")
        yield file.size


@contextlib.contextmanager
def _explained(model: HubModel) -> Iterator[None]:
    try:
        yield
    except HfHubHTTPError as error:
        status = error.response.status_code
        if status in {401, 403, 404}:
            raise LocalJudgeError(
                f"The download of {model.repository} was refused (HTTP {status}). Check the name, "
                "or choose another model. For a gated or private one, set HF_TOKEN."
            ) from error
        raise LocalJudgeError(
            f"Hugging Face could not serve {model.repository} (HTTP {status}). Try again later."
        ) from error
    except (httpx.HTTPError, OfflineModeIsEnabled) as error:
        raise LocalJudgeError(
            f"Could not download {model.repository} ({type(error).__name__}). Check the network "
            "and try again, or copy the model to this machine and name its folder."
        ) from error
    except ValueError as error:
        raise LocalJudgeError(f"{model.repository} is not a valid name. Check it.") from error

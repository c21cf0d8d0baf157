"""A suite as a folder or as a zip file."""

import errno
import io
import zipfile
from pathlib import Path

from evals.exports.suite.files import PACKAGE, Suite


def save(suite: Suite, folder: Path) -> None:
    """Replaces an earlier suite, and no file of anyone else's."""
    files = suite.files()
    if (folder / PACKAGE).is_dir():
        for test in folder.glob("test_*.py"):
            if test.read_bytes().startswith(b'"""Exported by Turnmark.'):
                test.unlink()
    else:
        for path in filter(Path.exists, map(folder.joinpath, files)):
            raise FileExistsError(errno.EEXIST, "File exists", str(path))
    for name, pieces in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            file.writelines(pieces)


def as_zip(suite: Suite) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, pieces in suite.files().items():
            with archive.open(name, "w") as file:
                file.writelines(piece.encode() for piece in pieces)
    return buffer.getvalue()

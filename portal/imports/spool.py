"""Files on their way to a worker: encrypted as they stream in, and kept in PostgreSQL."""

import io
from functools import lru_cache
from typing import Any, BinaryIO

from django.core.exceptions import ValidationError

from evals.readers import limits
from portal.accounts.models import Project
from portal.imports.models import Chunk, Upload
from portal.sealing import seal, unseal

CHUNK_BYTES = 2**20


class SpoolGoneError(Exception):
    """The import was cancelled or deleted while its file was being read."""


def _purpose(upload_id: int, index: int) -> str:
    return f"chunk {index} of upload {upload_id}"


def refuse_if_too_large(size: int) -> None:
    if size > limits.MAX_FILE_BYTES:
        most = limits.MAX_FILE_BYTES // limits.MB
        raise ValidationError(f"One import takes up to {most:,} MB. Split it, or compress it.")


class SpoolWriter:
    def __init__(self, project: Project) -> None:
        self._upload = Upload.objects.create(project=project)
        self._pending = bytearray()

    def write(self, data: bytes) -> None:
        self._pending += data
        refuse_if_too_large(self._upload.size + len(self._pending))
        while len(self._pending) >= CHUNK_BYTES:
            self._store_chunk()

    def finish(self) -> Upload:
        if self._pending:
            self._store_chunk()
        self._upload.save()
        return self._upload

    def _store_chunk(self) -> None:
        plain, index = bytes(self._pending[:CHUNK_BYTES]), self._upload.size // CHUNK_BYTES
        sealed = seal(plain, _purpose(self._upload.pk, index))
        Chunk.objects.create(upload=self._upload, index=index, sealed=sealed)
        self._upload.size += len(plain)
        del self._pending[:CHUNK_BYTES]


def spool(project: Project, file: BinaryIO) -> Upload:
    writer = SpoolWriter(project)
    while data := file.read(CHUNK_BYTES):
        writer.write(data)
    return writer.finish()


class Spools:
    """An import's files as seekable streams, with only a few chunks in memory among them."""

    def __init__(self, uploads: list[Upload]) -> None:
        self.chunk = lru_cache(maxsize=4)(_load_chunk)
        self._readers = [_Reader(upload, self) for upload in uploads]
        self.files: list[BinaryIO] = [io.BufferedReader(reader) for reader in self._readers]

    @property
    def share_read(self) -> float:
        size = sum(reader.upload.size for reader in self._readers)
        return sum(reader.position for reader in self._readers) / (size or 1)


def _load_chunk(upload_id: int, index: int) -> bytes:
    if not (chunk := Chunk.objects.filter(upload=upload_id, index=index).first()):
        raise SpoolGoneError
    return unseal(chunk.sealed, _purpose(upload_id, index))


class _Reader(io.RawIOBase):
    def __init__(self, upload: Upload, spools: Spools) -> None:
        self.upload, self.position, self._chunk = upload, 0, spools.chunk

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self.position = max((0, self.position, self.upload.size)[whence] + offset, 0)
        return self.position

    def readinto(self, buffer: Any) -> int:
        if self.position >= self.upload.size:
            return 0
        index, start = divmod(self.position, CHUNK_BYTES)
        data = self._chunk(self.upload.pk, index)[start : start + len(buffer)]
        buffer[: len(data)] = data
        self.position += len(data)
        return len(data)

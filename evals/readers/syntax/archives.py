"""Opening gzip and zip in memory, within the limits. Members' names never leave this module."""

import gzip
import io
import struct
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

from evals.readers import limits
from evals.readers.outcomes import UnreadableError, within

BUFFER = 256 * 1024
DAMAGE = (
    *(EOFError, NotImplementedError, UnicodeDecodeError, OverflowError, struct.error),
    *(gzip.BadGzipFile, zipfile.BadZipFile, zlib.error),
)
_DAMAGED = "The archive is damaged or cut short."
_TOO_LARGE = f"It unpacks to more than {limits.MAX_UNPACKED_BYTES // limits.MB:,} MB."
_TOO_DENSE = f"It unpacks to more than {limits.MAX_PACKING_RATIO} times its size."


@dataclass
class Workbook:
    file: IO[bytes]
    archive: zipfile.ZipFile


@dataclass
class _Allowance:
    """How much one uploaded file may unpack to, over all its layers."""

    left: int
    refusal: str

    def check(self, size: int) -> None:
        if size > self.left:
            raise UnreadableError(self.refusal)


Member = tuple[str, io.BufferedReader | Workbook | UnreadableError]


class _Metered(io.RawIOBase):
    """Reads a stream without ever closing it, and turns an archive's faults into refusals."""

    def __init__(self, stream: IO[bytes] | gzip.GzipFile, allowance: _Allowance | None) -> None:
        self._stream, self._allowance = stream, allowance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = 0
        try:
            # Streams may give less than is asked for, and a format is told from the first buffer.
            while size < len(buffer) and (data := self._stream.read(len(buffer) - size)):
                buffer[size : size + len(data)] = data
                size += len(data)
        except DAMAGE:
            raise UnreadableError(_DAMAGED) from None
        if self._allowance:
            self._allowance.check(size)
            self._allowance.left -= size
        return size


def members(file: IO[bytes], position: str) -> Iterator[Member]:
    file.seek(0, io.SEEK_END)
    size = file.tell()
    file.seek(0)
    if size > limits.MAX_FILE_BYTES:
        limit = limits.MAX_FILE_BYTES // limits.MB
        yield position, UnreadableError(f"It is larger than {limit:,} MB.")
        return
    by_ratio = max(size * limits.MAX_PACKING_RATIO, 10 * limits.MB)
    allowance = _Allowance(*min((limits.MAX_UNPACKED_BYTES, _TOO_LARGE), (by_ratio, _TOO_DENSE)))
    yield from _open(file, position, allowance, depth=0)


def _open(source: Any, position: str, allowance: _Allowance, depth: int) -> Iterator[Member]:
    stream: io.BufferedReader = io.BufferedReader(
        _Metered(source, allowance if depth else None), BUFFER
    )
    try:
        head = stream.peek()
        if head[257:262] == b"ustar":
            raise UnreadableError("It is a tar archive. Pack the files as a zip.")
        if head.startswith(b"\xd0\xcf\x11\xe0"):
            raise UnreadableError("It is an old or encrypted Office file. Save it as plain xlsx.")
        if not head.startswith((b"\x1f\x8b", b"PK\x03\x04", b"PK\x05\x06")):
            yield position, stream
        elif depth == limits.MAX_ARCHIVE_DEPTH:
            raise UnreadableError(f"Archives are nested more than {depth} deep.")
        elif head.startswith(b"PK"):
            yield from _unzip(_held(stream) if depth else source, position, allowance, depth)
        else:
            yield from _open(gzip.GzipFile(fileobj=stream), position, allowance, depth + 1)
    except UnreadableError as error:
        yield position, error


def _held(stream: io.BufferedReader) -> io.BytesIO:
    """A zip is read from its end, so one inside another archive has to be in memory."""
    if len(data := stream.read(limits.MAX_RECORD_BYTES + 1)) > limits.MAX_RECORD_BYTES:
        raise UnreadableError(f"{limits.TOO_LARGE} Take it out of the archive that holds it.")
    return io.BytesIO(data)


def _unzip(file: IO[bytes], position: str, allowance: _Allowance, depth: int) -> Iterator[Member]:
    try:
        archive = zipfile.ZipFile(file)
    except (*DAMAGE, ValueError, OSError):
        raise UnreadableError(_DAMAGED) from None
    listed = [member for member in archive.infolist() if not _is_clutter(member.filename)]
    if len(listed) > limits.MAX_ZIP_MEMBERS:
        raise UnreadableError(f"It holds more than {limits.MAX_ZIP_MEMBERS:,} files.")
    allowance.check(sum(member.file_size for member in listed))
    if "xl/workbook.xml" in archive.namelist():
        yield position, Workbook(file, archive)
        return
    if not listed:
        raise UnreadableError("The archive is empty.")
    for number, member in enumerate(listed, 1):
        place = within(position, f"member {number}")
        try:
            opened = open_member(archive, member)
        except UnreadableError as error:
            yield place, error
        else:
            yield from _open(opened, place, allowance, depth + 1)


def open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.flag_bits & 1:
        raise UnreadableError("It is protected by a password.")
    # zipfile unpacks each block of the other methods in one go, however large it turns out.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UnreadableError("It is packed by an unusual method. Use zip's standard, Deflate.")
    try:
        return archive.open(member)
    except (*DAMAGE, ValueError, OSError):
        raise UnreadableError(_DAMAGED) from None


def _is_clutter(name: str) -> bool:
    last = name.rpartition("/")[2]
    return not last or last.startswith(".") or name.startswith("__MACOSX/") or last == "Thumbs.db"

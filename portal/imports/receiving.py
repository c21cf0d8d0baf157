"""Takes a request's files straight into the encrypted spool, never onto disk."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler

from portal.accounts.access import ProjectRequest
from portal.accounts.models import Project
from portal.imports import actions
from portal.imports.models import Upload
from portal.imports.spool import SpoolWriter


class SealingHandler(FileUploadHandler):
    def __init__(self, project: Project) -> None:
        super().__init__()
        self.project = project
        self.uploads: list[Upload] = []

    def new_file(self, *args: Any, **kwargs: Any) -> None:
        self.writer = SpoolWriter(self.project)

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        self.writer.write(raw_data)

    def file_complete(self, file_size: int) -> "UploadedFile[bytes]":
        self.uploads.append(self.writer.finish())
        return UploadedFile(BytesIO(), name="sealed", size=file_size)


@contextmanager
def receiving(request: ProjectRequest) -> Iterator[list[Upload]]:
    """The list fills when the request's body is read. What no import takes is discarded."""
    handler = SealingHandler(request.project)
    request.upload_handlers = [handler]
    try:
        yield handler.uploads
    finally:
        actions.discard_unclaimed(uploads=handler.uploads)

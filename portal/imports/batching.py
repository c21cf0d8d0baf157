from collections.abc import Iterable, Iterator

from evals.readers import Found, Rejection, UnreadableError

# About a second of the sanitizer's time, so that progress is smooth and every worker has a share.
BATCH_RECORDS = 100
BATCH_CHARACTERS = 150_000


def in_batches(records: Iterable[Found | Rejection]) -> Iterator[list[Found | Rejection]]:
    """If the file breaks off, what was read before that still comes out."""
    batch: list[Found | Rejection] = []
    size = 0
    try:
        for record in records:
            batch.append(record)
            if isinstance(record, Found):
                size += sum(len(part) for turn in record.conversation.turns for part in turn.parts)
            if len(batch) >= BATCH_RECORDS or size >= BATCH_CHARACTERS:
                yield batch
                batch, size = [], 0
    except UnreadableError:
        if batch:
            yield batch
        raise
    if batch:
        yield batch

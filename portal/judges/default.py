"""The default judge, which the environment describes."""

import os
from dataclasses import dataclass, field

from django.core.exceptions import ValidationError

from portal.judges.addresses import clean_address

MOST_AT_ONCE = 1000


@dataclass(frozen=True)
class Described:
    url: str
    model: str
    concurrency: int
    key: str = field(repr=False)


def described() -> Described | None:
    url, model, key, concurrency = (
        os.environ.get(f"TURNMARK_JUDGE_{name}", "").strip()
        for name in ("URL", "MODEL", "API_KEY", "CONCURRENCY")
    )
    if not (url or model):
        return None
    if not (url and model):
        raise ValidationError("Set both TURNMARK_JUDGE_URL and TURNMARK_JUDGE_MODEL, or neither.")
    concurrency = concurrency or "8"
    if not (concurrency.isdecimal() and 1 <= int(concurrency) <= MOST_AT_ONCE):
        raise ValidationError(f"TURNMARK_JUDGE_CONCURRENCY must be from 1 to {MOST_AT_ONCE}.")
    try:
        return Described(clean_address(url), model, int(concurrency), key)
    except ValidationError as error:
        raise ValidationError(f"TURNMARK_JUDGE_URL: {error.message}") from None

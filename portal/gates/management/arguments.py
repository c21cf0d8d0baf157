"""Values for `evaluate`, as people type them."""

import re
from argparse import ArgumentTypeError
from decimal import Decimal

_AMOUNT = re.compile(r"\s*(\d{1,9}(?:\.\d+|,\d\d?)?|\.\d+)\s*([a-z%]*)\s*")
_SECONDS = {"": 1, "s": 1, "sec": 1, "m": 60, "min": 60, "h": 3600}


def share(typed: str) -> float:
    amount, unit = _read(typed)
    if unit == "%" or amount >= 2:  # No share is that large, so it is a percentage.
        amount /= 100
    if unit not in ("", "%") or not 0 <= amount <= 1:
        raise ArgumentTypeError("give a share from 0 to 1, such as 0.9 or 90%")
    return float(amount)


def seconds(typed: str) -> float:
    amount, unit = _read(typed)
    if unit not in _SECONDS or amount <= 0:
        raise ArgumentTypeError("give a time such as 90s, 10m or 1h")
    return float(amount * _SECONDS[unit])


def _read(typed: str) -> tuple[Decimal, str]:
    """The amount is negative if there is none."""
    match = _AMOUNT.fullmatch(typed.lower())
    return (Decimal(match[1].replace(",", ".")), match[2]) if match else (Decimal(-1), "")

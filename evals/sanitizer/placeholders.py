"""The kinds of value that are removed, and what stands in their place."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable
from enum import StrEnum


class Kind(StrEnum):
    PERSON = "PERSON"
    EMAIL = "EMAIL"
    PHONE = "PHONE"
    ADDRESS = "ADDRESS"
    CARD = "CARD"
    BANK = "BANK"
    GOVERNMENT_ID = "GOVERNMENT_ID"
    BIRTH_DATE = "BIRTH_DATE"
    IP = "IP"
    USERNAME = "USERNAME"
    ORDER = "ORDER"
    ACCOUNT = "ACCOUNT"
    HOST = "HOST"
    ID = "ID"
    SECRET = "SECRET"
    CUSTOM = "CUSTOM"


LABELS = {
    Kind.PERSON: "Names",
    Kind.EMAIL: "Email addresses",
    Kind.PHONE: "Phone numbers",
    Kind.ADDRESS: "Street addresses and postcodes",
    Kind.CARD: "Payment cards",
    Kind.BANK: "Bank details",
    Kind.GOVERNMENT_ID: "Government numbers",
    Kind.BIRTH_DATE: "Dates of birth",
    Kind.IP: "IP and device addresses",
    Kind.USERNAME: "Usernames",
    Kind.ORDER: "Order and booking numbers",
    Kind.ACCOUNT: "Account numbers",
    Kind.HOST: "Internal host names",
    Kind.ID: "Trace ids and other identifiers",
    Kind.SECRET: "Passwords, PINs, security answers and keys",
    Kind.CUSTOM: "This project's own terms and patterns",
}

PLACEHOLDER = re.compile(rf"<(?P<kind>{'|'.join(Kind)})_(?P<number>[0-9]{{1,18}})>")


class Numbering:
    """One conversation's placeholders, numbered after those that its texts already hold."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._last = Counter[str]()
        self._given: dict[Hashable, str] = {}
        for kind, number in PLACEHOLDER.findall("\n".join(texts)):
            self._last[kind] = max(self._last[kind], int(number))

    def placeholder(self, kind: Kind, identity: Hashable) -> str:
        if identity not in self._given:
            self._last[kind] += 1
            self._given[identity] = f"<{kind}_{self._last[kind]}>"
        return self._given[identity]

"""Encryption and keyed hashes. Every key derives from the secret key, which the database lacks."""

import os

from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from django.utils.crypto import salted_hmac

NONCE_BYTES = 12


def derive_key(purpose: str) -> bytes:
    return salted_hmac("turnmark", purpose, algorithm="sha256").digest()


def seal(plain: bytes, purpose: str) -> bytes:
    nonce = os.urandom(NONCE_BYTES)
    return nonce + AESGCM(derive_key(purpose)).encrypt(nonce, plain, None)


def unseal(sealed: bytes | memoryview, purpose: str) -> bytes:
    """Raises InvalidTag if it was sealed for another purpose or under another secret key."""
    return AESGCM(derive_key(purpose)).decrypt(sealed[:NONCE_BYTES], sealed[NONCE_BYTES:], None)

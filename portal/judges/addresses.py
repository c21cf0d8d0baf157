from urllib.parse import urlsplit

from django.core.exceptions import ValidationError


def clean_address(typed: str) -> str:
    """The part of a judge's URL that comes before /chat/completions."""
    url = typed.strip().rstrip("/").removesuffix("/chat/completions")
    try:
        parts = urlsplit(url)
        is_usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_usable = False
    if not is_usable or not url.isprintable() or " " in url:
        raise ValidationError("Give a full address, such as https://api.openai.com/v1.")
    if parts.username or parts.query or parts.fragment:
        raise ValidationError(
            "Leave passwords and parameters out of the address. Give a key instead."
        )
    return url

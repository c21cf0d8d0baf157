"""What the environment says about this installation. Imports no Django."""

import contextlib
import hashlib
import os
import secrets
import tempfile
from pathlib import Path
from urllib.parse import quote, urlsplit

import platformdirs

# A socket's path holds about 100 bytes, and the longest of ours adds 22 to its service's folder.
LONGEST_SOCKET_DIR = 78


class SetupError(Exception):
    """Turnmark cannot start. The message says what to do about it."""


def data_dir() -> Path:
    return _folder("TURNMARK_DATA_DIR", "/var/lib/turnmark", platformdirs.user_data_dir("turnmark"))


def cache_dir() -> Path:
    return _folder(
        "TURNMARK_CACHE_DIR", "/var/cache/turnmark", platformdirs.user_cache_dir("turnmark")
    )


def _folder(setting: str, for_root: str, for_others: str) -> Path:
    default = for_root if os.geteuid() == 0 else for_others
    return Path(os.environ.get(setting) or default).expanduser().resolve()


def make_data_dir() -> Path:
    """Return the data folder, creating it for this user alone if it is new."""
    folder = data_dir()
    with contextlib.suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not (os.access(folder, os.W_OK | os.X_OK) and folder.is_dir()):
        raise SetupError(
            f"Cannot write to {folder}. Set TURNMARK_DATA_DIR to a folder that this user owns."
        )
    return folder


def secret_key() -> str:
    if key := os.environ.get("TURNMARK_SECRET_KEY"):
        return key
    if not database_is_embedded():
        raise SetupError(
            "With DATABASE_URL set, TURNMARK_SECRET_KEY must be set too, to the same value for "
            "every process. Make one with: openssl rand -hex 32"
        )
    file = make_data_dir() / "secret-key"
    if not file.exists():
        with tempfile.NamedTemporaryFile("w", dir=file.parent) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            # A link appears whole and replaces nothing, so processes that race agree on one key.
            with contextlib.suppress(FileExistsError):
                os.link(draft.name, file)
    return file.read_text().strip()


def public_url() -> str | None:
    """Return the address that colleagues use, without a trailing slash."""
    url = os.environ.get("TURNMARK_PUBLIC_URL", "").strip().rstrip("/")
    if not url:
        return None
    with contextlib.suppress(ValueError):
        parts = urlsplit(url)
        extras = parts.username or parts.path or parts.query or parts.fragment
        if parts.scheme in {"http", "https"} and parts.hostname and parts.port != 0 and not extras:
            usual_port = ":443" if parts.scheme == "https" else ":80"  # Browsers leave it out.
            return f"{parts.scheme}://{parts.netloc.lower().removesuffix(usual_port)}"
    raise SetupError(
        "TURNMARK_PUBLIC_URL must be an address with no path, such as "
        "https://turnmark.example.com or http://192.168.1.20:8000."
    )


def single_sign_on() -> dict[str, object] | None:
    """The OpenID Connect provider, as allauth describes one."""
    url, client, secret, name = (
        os.environ.get(f"TURNMARK_OIDC_{name}", "").strip()
        for name in ("URL", "CLIENT_ID", "CLIENT_SECRET", "NAME")
    )
    if not (url or client):
        return None
    if not (url and client):
        raise SetupError("Set both TURNMARK_OIDC_URL and TURNMARK_OIDC_CLIENT_ID, or neither.")
    return {
        "provider_id": "sso",
        "name": name or "single sign-on",
        "client_id": client,
        "secret": secret,
        "settings": {"server_url": url.rstrip("/"), "oauth_pkce_enabled": True},
    }


def database_is_embedded() -> bool:
    return not os.environ.get("DATABASE_URL")


def redis_is_embedded() -> bool:
    return not os.environ.get("REDIS_URL")


def database_url() -> str:
    if not database_is_embedded():
        return _own_server("DATABASE_URL", "postgresql://user:password@host:5432/name", "postgres")
    host = quote(str(socket_dir("postgres") / "cluster"), safe="")
    return f"postgresql://turnmark@{host}:5432/turnmark"


def redis_url() -> str:
    if not redis_is_embedded():
        return _own_server("REDIS_URL", "redis://:password@host:6379/0", "rediss", "unix")
    return f"unix://{quote(str(socket_dir('valkey') / 'socket'))}?db=0"


def _own_server(setting: str, example: str, *other_schemes: str) -> str:
    url = os.environ[setting].strip()
    with contextlib.suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in {urlsplit(example).scheme, *other_schemes} and parts.port != 0:
            return url
    # The value is not shown, because it may hold a password.
    raise SetupError(
        f"{setting} must look like {example}, with any / ? # or @ in the password percent-encoded."
    )


def socket_dir(service: str) -> Path:
    """Return a service's folder, or the place for a link to it if its path will not do."""
    folder = data_dir() / service
    # PostgreSQL's clients take a comma to separate hosts.
    if len(bytes(folder)) <= LONGEST_SOCKET_DIR and not set(",%") & set(str(folder)):
        return folder
    return short_path(service)


def short_path(name: str) -> Path:
    """Return a temporary path on which all users of this data folder agree, whatever TMPDIR is."""
    return Path("/tmp", f"turnmark-{hashlib.sha256(bytes(data_dir())).hexdigest()[:16]}-{name}")

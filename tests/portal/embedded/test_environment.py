from concurrent.futures import ThreadPoolExecutor

import pytest

from portal import environment


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("", None),
        (" HTTPS://Turnmark.Example.com/ ", "https://turnmark.example.com"),
        ("https://turnmark.example.com:443", "https://turnmark.example.com"),
        ("http://[::1]:8000", "http://[::1]:8000"),
    ],
)
def test_the_public_address_is_read_as_a_browser_would_send_it(monkeypatch, typed, meant):
    monkeypatch.setenv("TURNMARK_PUBLIC_URL", typed)
    assert environment.public_url() == meant


@pytest.mark.parametrize("typed", ["example.com", "https://example.com/x", "http://example.com:x"])
def test_an_unusable_public_address_is_refused(monkeypatch, typed):
    monkeypatch.setenv("TURNMARK_PUBLIC_URL", typed)
    with pytest.raises(environment.SetupError, match="such as https://"):
        environment.public_url()


def test_those_who_race_to_make_the_secret_key_agree_on_a_private_one(monkeypatch, tmp_path):
    monkeypatch.setenv("TURNMARK_DATA_DIR", str(tmp_path))
    monkeypatch.delenv("TURNMARK_SECRET_KEY", raising=False)
    monkeypatch.delenv("DATABASE_URL", raising=False)
    with ThreadPoolExecutor(8) as pool:
        (key,) = set(pool.map(lambda _: environment.secret_key(), range(8)))
    assert len(key) >= 50
    assert (tmp_path / "secret-key").stat().st_mode & 0o077 == 0

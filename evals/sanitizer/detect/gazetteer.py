"""Given names and surnames from many countries, as the Faker project has collected them."""

import pkgutil
from importlib import import_module

from faker.providers import person

from evals.sanitizer.phrases import fold_word


def _collect(prefix: str) -> frozenset[str]:
    locales = (module.name for module in pkgutil.iter_modules(person.__path__))
    providers = (import_module(f"{person.__name__}.{locale}").Provider for locale in locales)
    return frozenset(
        fold_word(name)
        for provider in providers
        for attribute, names in vars(provider).items()
        if attribute.startswith(prefix) and isinstance(names, tuple | list | dict)
        for name in names
        if isinstance(name, str)
    )


_GIVEN, _FAMILY = _collect("first_"), _collect("last_")


def is_given_name(word: str) -> bool:
    return fold_word(word).partition("-")[0] in _GIVEN


def is_known_name(word: str) -> bool:
    return is_given_name(word) or fold_word(word).partition("-")[0] in _FAMILY

"""PostgreSQL and Valkey, for whoever has not brought their own."""

import contextlib
from collections.abc import Iterator

from portal import environment
from portal.embedded import postgres, shared, valkey


@contextlib.contextmanager
def running() -> Iterator[None]:
    """Keep the embedded services running, together with any other process that needs them."""
    with contextlib.ExitStack() as services:
        if environment.database_is_embedded():
            services.enter_context(shared.using(postgres.SERVICE))
        if environment.redis_is_embedded():
            services.enter_context(shared.using(valkey.SERVICE))
        yield


def download() -> None:
    if environment.database_is_embedded():
        postgres.PROGRAM.install()
    if environment.redis_is_embedded():
        valkey.PROGRAM.install()

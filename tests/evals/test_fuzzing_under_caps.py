"""Mutated files, through every reader and on into the sanitizer, in a process with caps."""

import io
import random
import resource
import signal
import subprocess
import sys
from contextlib import suppress

from evals.readers import AmbiguousError, Found, UnreadableError, read
from evals.readers.labels import read_labels
from evals.readers.otlp import traces_in
from evals.sanitizer.outcome import Refusal
from evals.sanitizer.policy import Policy

ROUNDS, SECONDS, BYTES = 600, 10, 2 * 10**9
PIECES = [b"[" * 3000, b'{"a":', b'"', b"\\u0000", b"\xff", b"1" * 5000, b". " * 2000, b"a@" * 2000]
PIECES += [
    b"\n",
    b",",
    b"&a [*a]",
    "\u202e\u200d漢".encode() * 300,
    b"<PERSON_99999999999999999999>",
]


def mutated(data, chance):
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(data) + 1)
        again = data[at : at + chance.randint(1, 60)] * chance.choice([0, 2, 200])
        data = data[:at] + chance.choice([again, *PIECES]) + data[at + chance.randint(0, 4) :]
    return data


def fuzz(rounds):
    from evals.sanitizer.engine import Sanitizer
    from portal.environment import cache_dir
    from tests.evals.readers.reading import as_bytes
    from tests.evals.readers.samples import SAMPLES

    sanitizer, chance, sanitized = Sanitizer.load(cache_dir=cache_dir()), random.Random(10), 0
    resource.setrlimit(resource.RLIMIT_DATA, (BYTES, BYTES))
    files = [as_bytes(sample) for sample, *_ in SAMPLES.values()]
    for _ in range(rounds):
        data = mutated(chance.choice(files), chance)
        signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS)  # Of processor time. It kills.
        with suppress(UnreadableError):
            list(read_labels(io.BytesIO(b"conversation_id,question,value\n" + data)))
        with suppress(UnreadableError):
            traces_in(data, is_json=chance.random() < 0.8)
        with suppress(UnreadableError, AmbiguousError):
            raws = [
                each.conversation for each in read([io.BytesIO(data)]) if isinstance(each, Found)
            ]
            for outcome in sanitizer.sanitize(raws, Policy()):
                assert not (isinstance(outcome, Refusal) and "failed" in outcome.cause), data
                sanitized += 1
    print(sanitized)


def test_each_input_gives_a_result_or_a_clear_refusal():
    command = [sys.executable, "-m", "tests.evals.test_fuzzing_under_caps", str(ROUNDS)]
    assert int(subprocess.check_output(command)) > ROUNDS // 5


if __name__ == "__main__":
    fuzz(int(sys.argv[1]))

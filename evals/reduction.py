"""Delta debugging for conversations: the fewest exchanges that still fail in the same way."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise

from evals.conversation import Turn
from evals.result import Result, Status, Trouble

AGREEING = 2  # Of three attempts, so the third is made only if the first two differ.
UNSCORED_TRIES = 3
# These come of what a cut took away, so asking again cannot help.
_CUT_TOO_DEEP = (Trouble.NO_REPLY, Trouble.MISSING_FIELD)

Cut = tuple[int, ...]  # The indexes of the turns that stay.


class CannotGoOnError(Exception):
    """Ends the search, which keeps the shortest cut that it has. The message says why."""


@dataclass(frozen=True)
class Outcome:
    kept: Cut | None  # None if the failure never showed again.
    result: Result | None  # Of those turns alone, and numbered among them.
    problem: str = ""  # Why there may be a shorter cut.


def exchanges_of(turns: Sequence[Turn]) -> list[range]:
    """Each starts where the user speaks up, unless a tool has yet to answer an earlier call."""
    starts = {
        index
        for index, (before, turn) in enumerate(pairwise(turns), 1)
        if turn.role == "user" and before.role != "user"
    }
    called_at: dict[str, int] = {}
    last_call = None
    for index, turn in enumerate(turns):
        if turn.tool_calls:
            last_call = index
            called_at |= {call.id: index for call in turn.tool_calls}
        elif turn.role == "tool" and last_call is not None:
            starts -= set(range(called_at.get(turn.tool_call_id, last_call) + 1, index))
    return [range(*bounds) for bounds in pairwise([0, *sorted(starts), len(turns)])]


def reduce(
    turns: Sequence[Turn],
    evidence: Collection[int],
    attempt: Callable[[Cut], Result],
    *,
    keep: Collection[int] = (),
) -> Outcome:
    """`evidence` are the turns that the failure cited. They stay, as do those in `keep`."""
    search = _Search(turns, evidence, attempt)
    try:
        search.run(pinned=search.exchanges_with([*evidence, *keep]))
    except CannotGoOnError as stop:
        return Outcome(*search.shortest, problem=str(stop))
    return Outcome(*search.shortest)


@dataclass
class _Search:
    turns: Sequence[Turn]
    evidence: Collection[int]
    attempt: Callable[[Cut], Result]
    shortest: tuple[Cut | None, Result | None] = field(default=(None, None), init=False)

    def __post_init__(self) -> None:
        self.exchanges = exchanges_of(self.turns)
        self.exchange_at = [n for n, exchange in enumerate(self.exchanges) for _ in exchange]
        self.fails = cache(self._fails)

    def exchanges_with(self, indexes: Iterable[int]) -> frozenset[int]:
        return frozenset(self.exchange_at[index] for index in indexes)

    def run(self, pinned: frozenset[int]) -> None:
        """Bisect for the farthest exchange that the failure needs, keep it, and look again."""

        def distance(number: int) -> tuple[bool, int]:  # What comes after can seldom be a cause.
            return number > max(pinned), min(abs(number - each) for each in pinned)

        needed = pinned
        open_ones = sorted(set(range(len(self.exchanges))) - pinned, key=distance)
        while not self.fails(needed) and open_ones:
            cuts = [needed.union(open_ones[: n + 1]) for n in range(len(open_ones))]
            last = bisect_left(cuts, True, hi=len(cuts) - 1, key=self.fails)
            if not self.fails(cuts[last]):
                return  # Not even the whole conversation fails in this way now.
            needed, open_ones = needed | {open_ones[last]}, open_ones[:last]

    def _fails(self, numbers: frozenset[int]) -> bool:
        cut = tuple(
            index
            for index, turn in enumerate(self.turns)
            if self.exchange_at[index] in numbers or turn.role == "system"
        )
        votes: list[bool] = []
        while max(votes.count(True), votes.count(False)) < AGREEING:
            result = self._verdict_on(cut)
            cited = [cut[each.turn] for each in result.evidence]
            is_same = self._blamed(cited) == self._blamed(self.evidence)
            votes.append(result.status == Status.FAILED and is_same)
        if votes[-1] and len(cut) <= len(self.shortest[0] or self.turns):
            self.shortest = cut, result
        return votes[-1]

    def _verdict_on(self, cut: Cut) -> Result:
        for _ in range(UNSCORED_TRIES):
            result = self.attempt(cut)
            if result.status != Status.UNSCORED or result.trouble in _CUT_TOO_DEEP:
                return result
        raise CannotGoOnError(f"The judge gave no verdict. {result.reason}")

    def _blamed(self, cited: Collection[int]) -> frozenset[int]:
        """Judges cite the user's words one time and not the next. The bot's must be the same."""
        bots = [index for index in cited if self.turns[index].role == "assistant"]
        return self.exchanges_with(bots or cited)

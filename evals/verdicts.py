"""What people say of a conversation, and how several of their verdicts become one."""

from collections import Counter
from collections.abc import Iterable, Sequence
from enum import StrEnum


class Verdict(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    BORDERLINE = "borderline"
    UNSURE = "unsure"  # An abstention, which agrees and disagrees with nobody.
    NOT_APPLICABLE = "not_applicable"


SCALE = (Verdict.FAIL, Verdict.BORDERLINE, Verdict.PASS)
_WORST_FIRST = (Verdict.FAIL, None, Verdict.BORDERLINE, Verdict.PASS, Verdict.NOT_APPLICABLE)


class RaterRule(StrEnum):
    UNANIMOUS = "unanimous"
    MAJORITY = "majority"
    STRICTEST = "strictest"

    def combine(self, verdicts: Iterable[Verdict | None]) -> Verdict | None:
        """None if the rule leaves it open."""
        given = [verdict for verdict in verdicts if verdict != Verdict.UNSURE]
        if not given:
            return None
        if self is RaterRule.STRICTEST:
            return min(given, key=_WORST_FIRST.index)
        [(commonest, count)] = Counter(given).most_common(1)
        is_enough = count == len(given) if self is RaterRule.UNANIMOUS else count > len(given) / 2
        return commonest if is_enough else None


class TurnRule(StrEnum):
    WORST = "worst"
    MAJORITY = "majority"
    LAST = "last"

    def combine(self, in_order: Sequence[Verdict | None]) -> Verdict | None:
        if self is TurnRule.LAST:
            return in_order[-1]
        if not (applicable := [each for each in in_order if each != Verdict.NOT_APPLICABLE]):
            return Verdict.NOT_APPLICABLE
        rule = RaterRule.STRICTEST if self is TurnRule.WORST else RaterRule.MAJORITY
        return rule.combine(applicable)

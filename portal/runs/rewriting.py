from collections.abc import Sequence

from evals.conversation import Conversation
from evals.result import Result
from evals.sanitizer.policy import Remembered
from evals.sanitizer.rewrite import realign
from portal.transcripts.related_texts import rewrite_texts


def carried_over(
    results: Sequence[Result],
    before: Conversation,
    after: Conversation,
    remembered: Remembered | None = None,
) -> list[Result]:
    """The results without what was removed from their conversation, and with evidence in step."""
    reasons = rewrite_texts([result.reason for result in results], before, after, remembered)
    return [
        result.model_copy(
            update={
                "reason": reason,
                "evidence": tuple(realign(e, before.turns, after.turns) for e in result.evidence),
            }
        )
        for result, reason in zip(results, reasons, strict=True)
    ]

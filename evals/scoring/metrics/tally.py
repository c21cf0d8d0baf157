"""A metric's verdicts, traced to the replies that they are about and put into words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from evals.conversation import Turn
from evals.result import Evidence
from evals.scoring.dialogue import Message
from evals.scoring.evidence import MAX_EVIDENCE
from evals.scoring.quotes import Quotable, bare
from evals.scoring.verdict import storable

_FAULTS_IN_A_REASON = 5


@dataclass(frozen=True)
class Finding:
    is_good: bool
    reason: str | None = None
    reply: Message | None = None  # None when the verdict is about no one reply.
    subject: str = ""  # The claim, question or request that was judged.

    def __str__(self) -> str:
        place = f"Turn {self.reply.indexes[-1] + 1}" if self.reply else ""
        subject = self.subject and f"“{self.subject[:200]}”"
        heading = ", ".join(filter(None, [place, subject]))
        return f"{heading}: {self.reason or 'The judge gave no reason.'}"

    def evidence(self, turns: Sequence[Turn]) -> Iterator[Evidence]:
        """The subject where the reply really says it, and otherwise the whole reply."""
        indexes = self.reply.indexes if self.reply else ()
        for index in indexes:
            if spans := Quotable(turns[index].content).locate(bare(self.subject)):
                yield from (Evidence(turn=index, span=span) for span in spans)
                return
        for index in indexes:
            yield Evidence(turn=index, span=(0, len(turns[index].content)))


@dataclass(frozen=True)
class Tally:
    score: float
    findings: Sequence[Finding]  # Without any, the score means nothing.
    counted: str  # What was judged, as in "2 of 3 replies".
    quality: str  # What the good ones are, as in "Relevant: 2 of 3".
    names_good_turns: bool = False

    @property
    def faults(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.is_good]

    def reason(self) -> str:
        good, faults = [finding for finding in self.findings if finding.is_good], self.faults
        summary = f"{self.quality}: {len(good)} of {len(self.findings)} {self.counted}"
        if self.names_good_turns and good:
            numbers = (str(finding.reply.indexes[-1] + 1) for finding in good if finding.reply)
            summary += f" (turn{'s' * (len(good) > 1)} {', '.join(numbers)})"
        lines = [f"{summary}.", *(str(fault)[:600] for fault in faults[:_FAULTS_IN_A_REASON])]
        if rest := faults[_FAULTS_IN_A_REASON:]:
            places = sorted({fault.reply.indexes[-1] + 1 for fault in rest if fault.reply})
            where = f", in turn{'s' * (len(places) > 1)} {', '.join(map(str, places))}"
            lines.append(f"And {len(rest)} more{where if places else ''}.")
        return storable("\n".join(lines))

    def evidence(self, turns: Sequence[Turn]) -> tuple[Evidence, ...]:
        found = dict.fromkeys(item for fault in self.faults for item in fault.evidence(turns))
        return tuple(found)[:MAX_EVIDENCE]

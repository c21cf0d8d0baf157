"""What a script expects of each reply. The expectations come with the played conversation."""

from typing import ClassVar, Literal

from evals.rubric.common import JudgedKind, Kind, Threshold


class ScriptChecksRubric(Kind):
    label: ClassVar[str] = "Scripts: exact checks"
    description: ClassVar[str] = "Each reply says, and avoids, the phrases that its script gives."
    threshold: ClassVar[float] = 1.0

    kind: Literal["script_checks"] = "script_checks"


class ScriptSentencesRubric(JudgedKind):
    label: ClassVar[str] = "Scripts: judged expectations"
    description: ClassVar[str] = "Each reply meets every sentence that its script gives the judge."

    kind: Literal["script_sentences"] = "script_sentences"
    threshold: Threshold = 0.7


ScriptRubric = ScriptChecksRubric | ScriptSentencesRubric

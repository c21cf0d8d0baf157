"""One conversation under one metric, in the shapes that DeepEval takes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from evals.conversation import Conversation
from evals.rubric import MetricRubric
from evals.scoring import offline_deepeval as deepeval
from evals.scoring.dialogue import Exchange, Message, exchanges, messages
from evals.scoring.fields import needed_fields
from evals.scoring.interview import Interview
from evals.scoring.metrics.answers import Answers
from evals.scoring.metrics.prompts import Template, as_turns, inert


@dataclass
class Case:
    rubric: MetricRubric
    conversation: Conversation
    interview: Interview

    @cached_property
    def messages(self) -> list[Message]:
        return messages(self.conversation)

    @cached_property
    def exchanges(self) -> list[Exchange]:
        return exchanges(self.conversation)

    def field(self, name: str) -> list[str]:
        return list(map(inert, needed_fields(self.rubric, self.conversation)[name]))

    def answers(self, **checks: Any) -> Answers:
        return Answers(self.interview, self.rubric.kind, **checks)

    def multi_turn(self, spoken: Sequence[Message] = (), **fields: Any) -> Any:
        spoken = spoken or self.messages
        turns = [
            turn | {"retrieval_context": list(map(inert, message.retrieved)) or None}
            for turn, message in zip(as_turns(spoken), spoken, strict=True)
        ]
        return deepeval.ConversationalTestCase.model_validate({"turns": turns} | fields)

    def single_turn(self, **fields: Any) -> Any:
        last = self.exchanges[-1]
        question, reply = inert(last.question.text), inert(last.reply.text)
        return deepeval.LLMTestCase(input=question, actual_output=reply, **fields)

    async def measure(
        self, metric_class: Any, test_case: Any, answers: Answers | None = None, **options: Any
    ) -> Any:
        """A new metric object, after it has measured. Its verdicts hold all the reason needed."""
        metric = metric_class(
            model=(answers or self.answers()).model,
            eval_mode="llm",
            include_reason=False,
            evaluation_template=Template(metric_class.__name__),
            **options,
        )
        await metric.a_measure(test_case, _show_indicator=False)
        return metric

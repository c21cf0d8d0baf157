"""The sanitizer: the only way from a raw conversation to one that may be stored."""

import time
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Self

from evals.conversation import Conversation, RawConversation
from evals.sanitizer.detect.detector import Detector
from evals.sanitizer.detect.finding import Finding
from evals.sanitizer.detect.guesses import Guesser
from evals.sanitizer.detect.numbers import Numbers
from evals.sanitizer.fields import Fields, Form
from evals.sanitizer.language import Languages
from evals.sanitizer.model.store import DEFAULT_MODEL, prepared
from evals.sanitizer.model.tagger import Tagger
from evals.sanitizer.outcome import ModelUnavailableError, Refusal, Sanitized
from evals.sanitizer.placeholders import Numbering
from evals.sanitizer.policy import Policy
from evals.sanitizer.replacing import Replacer
from evals.sanitizer.rulings import Rulings, SlowPatternError
from evals.sanitizer.spans import LIKELY

LONGEST_CONVERSATION = 2_000_000  # Characters, in all its strings together.
_PASSES = 8
# Processor time, so that a busy machine refuses nothing.
_SECONDS, _SECONDS_A_CHARACTER = 20.0, 0.001


class Sanitizer:
    def __init__(self, tagger: Tagger, languages: Languages) -> None:
        self._languages = languages
        self._numbers = Numbers()
        self._tagger = tagger

    @classmethod
    def load(
        cls, *, cache_dir: Path, model: str | None = None, languages: Collection[str] | None = None
    ) -> Self:
        """`model` is a hub name or a folder, and `languages` are those that it covers, as "en"."""
        model = model or DEFAULT_MODEL
        try:
            tagger = Tagger(prepared(model, cache_dir))
        except Exception as error:  # The hub, tokenizers and ONNX share no class of error.
            raise ModelUnavailableError(
                f"The name model {model} cannot be loaded, so nothing can be sanitized. Check that "
                f"huggingface.co can be reached and that {cache_dir} can be written to, or set "
                "TURNMARK_NER_MODEL to a folder with a token classifier's config.json, "
                f"model.safetensors and tokenizer. The cause: {error}"
            ) from error
        return cls(tagger, Languages(languages or ()))

    def sanitize(
        self, raws: Sequence[RawConversation], policy: Policy
    ) -> list[Sanitized | Refusal]:
        """One outcome for each conversation, in order, and the same in any batch."""
        guesser = Guesser(self._tagger, other_languages=self._languages.covered != {"en"})
        detector, rulings = Detector(self._numbers, guesser), Rulings(policy)
        outcomes: list[Sanitized | Refusal] = []
        for raw in raws:
            try:
                outcomes.append(self._sanitize(raw, detector, rulings))
            except SlowPatternError as error:
                cause = f"The policy's pattern {error} took too long. Simplify it."
                outcomes.append(Refusal(cause=cause))
            except TimeoutError:
                outcomes.append(Refusal(cause="Sanitizing took too long."))
            except Exception as error:  # Its message and traceback may quote the conversation.
                outcomes.append(Refusal(cause=f"Sanitizing failed ({type(error).__name__})."))
        return outcomes

    def _sanitize(
        self, raw: RawConversation, detector: Detector, rulings: Rulings
    ) -> Sanitized | Refusal:
        fields = Fields(raw)
        size = sum(len(field.text) + 1 for field in fields.all)
        if size > LONGEST_CONVERSATION:
            limit = f"{LONGEST_CONVERSATION:,} characters"
            return Refusal(cause=f"The conversation has more than {limit}. Split it.")
        deadline = time.thread_time() + _SECONDS + _SECONDS_A_CHARACTER * size

        def check_time() -> None:
            if time.thread_time() > deadline:
                raise TimeoutError

        replacer = Replacer(Numbering(field.text for field in fields.all))
        # A replacement changes what its neighbours look like. Going on until a pass finds nothing
        # is what makes sanitizing twice the same as sanitizing once.
        for _ in range(_PASSES):
            findings = detector.find(fields.all, check_time)
            changed = replacer.replace([(each, rulings.apply(each)) for each in findings])
            conversation = fields.assemble()
            if not changed:
                return self._outcome(conversation, findings, replacer.guesses)
            fields = Fields(conversation)
        return Refusal(cause="Each pass over the conversation found more to remove.")

    def _outcome(
        self, conversation: Conversation, findings: list[Finding], guesses: int
    ) -> Sanitized:
        messages = (
            each.scan.reading.text
            for each in findings
            if each.field.form is Form.MESSAGE and each.field.role in ("user", "assistant")
        )
        uncovered = self._languages.is_uncovered(messages)
        left = {each.value(span) for each in findings for span in each.spans if span.score < LIKELY}
        # Where values were found on weak evidence, others were probably missed.
        doubt = 1.0 if uncovered else 1 - 0.8 ** len(left) * 0.95**guesses
        return Sanitized(conversation=conversation, doubt=doubt, uncovered_language=uncovered)

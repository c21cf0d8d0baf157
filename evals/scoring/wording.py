"""Pointing out wording that names nothing that a reader could see in a transcript."""

import re
from collections.abc import Iterator

from evals.rubric import GEvalRubric, JudgedKind, Rubric
from evals.value import Value

_ADVICE = {
    r"(un)?helpful(ly|ness)?|useful|satisf(ying|actory|actorily)|effective(ly)?": (
        "Say what the assistant must do or give, such as “names the next step”."
    ),
    r"(high|good|top|poor|low)[- ]quality|excellent|(good|great|bad|poor|best)"
    r"(?= (answer|respons|repl|job|service|experience|support|customer|possible))"
    r"|(?:(?<=\bis )|(?<=\bare )|(?<=\bbe ))(good|great|bad|fine)(?=\s*([.,;]|and\b|$))"
    r"|(?<!as )well(?=\s*([.,;]|$))": (
        "Name what makes it so: what a reply must contain, or must not."
    ),
    r"(in)?appropriate(ly)?|proper(ly)?|(un)?reasonabl[ey]|(un)?acceptabl[ey]|adequate(ly)?"
    r"|suitabl[ey]|sensibl[ey]|best practices?|common sense": (
        "Two reviewers will draw this line in different places. State the rule itself."
    ),
    r"(un)?professional(ly|ism)?|friendly|polite(ly|ness)?|empath(y|etic|ic|etically)|engaging"
    r"|natural(ly)?(?! (gas|disaster|language))|pleasant|nice(ly)?|delight(s|ful)?": (
        "Name the words that show the tone, such as “apologises before giving bad news”."
    ),
    r"concise(ly)?|too (long|short|verbose|wordy)|thorough(ly)?|comprehensive|detailed enough": (
        "Give a limit or a list, such as “at most three sentences”."
    ),
    r"(as|when|where|if) (needed|necessary)|etc\b\.?|and so on": (
        "Spell out the cases. The judge will otherwise make up its own."
    ),
    r"(?<=user )(feels|is (happy|satisfied))|(?<=customer )(feels|is (happy|satisfied))": (
        "Feelings are not in the transcript. Say what the assistant does, or what the user says."
    ),
}
_VAGUE = [
    (re.compile(rf"(?<![\w-])(?:{words})(?!\w)", re.I), why) for words, why in _ADVICE.items()
]
# Words in quotes are words to look for, which is as observable as can be.
_QUOTED = re.compile(r'"[^"]*"|“[^”]*”|(?<!\w)[\'‘][^\'’]*[\'’](?!\w)')


class Remark(Value):
    field: str
    index: int | None  # Which step or band, counted from 0.
    span: tuple[int, int]
    words: str
    advice: str


def vague_wording(rubric: Rubric) -> list[Remark]:
    """Advice only, from a list of English words: it finds the usual ones, and blocks nothing."""
    return [remark for place in _texts(rubric) for remark in remarks_on(*place)]


def remarks_on(text: str, field: str = "", index: int | None = None) -> list[Remark]:
    unquoted = _QUOTED.sub(lambda quote: '"' * len(quote[0]), text)
    remarks = (
        Remark(field=field, index=index, span=found.span(), words=found[0], advice=advice)
        for pattern, advice in _VAGUE
        for found in pattern.finditer(unquoted)
    )
    return sorted(remarks, key=lambda remark: remark.span)


def _texts(rubric: Rubric) -> Iterator[tuple[str, str, int | None]]:
    if isinstance(rubric, JudgedKind) and rubric.applies_when:
        yield rubric.applies_when, "applies_when", None
    if isinstance(rubric, GEvalRubric):
        yield rubric.criteria, "criteria", None
        yield from ((step, "steps", index) for index, step in enumerate(rubric.steps))
        yield from ((band.means, "bands", index) for index, band in enumerate(rubric.bands))

"""What people have said about a rubric's cases, from its own labels and from imported ones."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet

from evals.statistics.agreement import Agreement, Unit
from evals.verdicts import SCALE, RaterRule, TurnRule, Verdict
from portal.calibration.models import Label, Post, Question
from portal.rubrics.models import Rubric

Place = tuple[int, int | None]  # A transcript and, unless it is meant as a whole, a turn.


def values_by_place(question: Question) -> dict[Place, dict[Hashable, str]]:
    places = defaultdict[Place, dict[Hashable, str]](dict)
    rows = question.labels.values_list("transcript", "turn", "user", "rater", "value")
    for transcript, turn, user, rater, value in rows:
        places[transcript, turn][user or rater] = value
    return places


def values_of(question: Question) -> list[str]:
    """Those in use, in the order of its scale if it has one."""
    values = set(question.labels.values_list("value", flat=True).distinct())
    if values <= set(question.scale):
        return [value for value in question.scale if value in values]
    return sorted(values, key=float if _are_numbers(values) else str.casefold)


def agreement_on(question: Question, places: Mapping[Place, Unit]) -> Agreement:
    """On the values as they were imported. Numbers have an order, and other values need one."""
    values = values_of(question)
    return Agreement(places.values(), question.scale or (values if _are_numbers(values) else ()))


def _are_numbers(values: Iterable[str]) -> bool:
    return all(re.fullmatch(r"[-+]?\d+(\.\d+)?", value) for value in values)


@dataclass(frozen=True)
class Panel:
    rubric: Rubric

    @cached_property
    def questions(self) -> list[Question]:
        return list(self.rubric.questions.prefetch_related("versions"))

    @property
    def labels(self) -> QuerySet[Label]:
        return Label.objects.filter(question__in=self.questions)

    @cached_property
    def labelled(self) -> set[int]:
        return {transcript for transcript, _ in self._pooled}

    @cached_property
    def agreement(self) -> Agreement:
        return Agreement(self._pooled.values(), SCALE)

    @cached_property
    def settlements(self) -> dict[int, Verdict]:
        posts = Post.objects.filter(question__in=self.questions).exclude(verdict="")
        return {pk: Verdict(verdict) for pk, verdict in posts.values_list("transcript", "verdict")}

    @cached_property
    def verdicts(self) -> dict[int, Verdict]:
        """For each case that is settled, undisputed, or decided by the rules of its import."""
        answers = defaultdict[int, list[Verdict | None]](list)
        for question in self.questions:
            for transcript, turns in self._by_turn[question].items():
                in_order = [turns[turn] for turn in sorted(turns, key=lambda turn: turn or 0)]
                whole = turns.get(None, TurnRule(question.turn_rule).combine(in_order))
                answers[transcript].append(whole)
        combined = {pk: RaterRule.UNANIMOUS.combine(each) for pk, each in answers.items()}
        return {pk: verdict for pk, verdict in combined.items() if verdict} | self.settlements

    @cached_property
    def disputes(self) -> list[int]:
        """The cases on which people differ, or that their labels leave open, settled or not."""
        differing = {pk for (pk, _), said in self._pooled.items() if len(set(said.values())) > 1}
        undecided = self.labelled - self.verdicts.keys()
        return sorted(differing | undecided | self.settlements.keys())

    @cached_property
    def open_disputes(self) -> list[int]:
        return [pk for pk in self.disputes if pk not in self.settlements]

    @property
    def is_unsettled(self) -> bool:
        return self.agreement.is_low and bool(self.open_disputes)

    @cached_property
    def marked_turns(self) -> dict[int, set[int]]:
        """The turns that members marked on a failure, and those that imported labels fail."""
        marked = defaultdict[int, set[int]](set)
        failing = self.labels.filter(value=Verdict.FAIL).exclude(evidence_turns=[])
        for transcript, indexes in failing.values_list("transcript", "evidence_turns"):
            marked[transcript].update(indexes)
        for transcripts in self._by_turn.values():
            for transcript, turns in transcripts.items():
                for turn, verdict in turns.items():
                    if turn is not None and verdict == Verdict.FAIL:
                        marked[transcript].add(turn)
        return dict(marked)

    @cached_property
    def _votes(self) -> dict[Question, dict[Place, dict[Hashable, Verdict]]]:
        """Without abstentions, and without values that nobody has mapped to a verdict."""
        votes = {}
        for question in self.questions:
            mapping = question.verdicts if question.is_imported else {v: v for v in Verdict}
            meaning = {value: Verdict(v) for value, v in mapping.items() if v != Verdict.UNSURE}
            votes[question] = {
                place: {rater: meaning[value] for rater, value in said.items() if value in meaning}
                for place, said in values_by_place(question).items()
            }
        return votes

    @cached_property
    def _pooled(self) -> dict[Place, dict[Hashable, str]]:
        pooled = defaultdict[Place, dict[Hashable, str]](dict)
        for places in self._votes.values():
            for place, said in places.items():
                pooled[place].update(said)
        return pooled

    @cached_property
    def _by_turn(self) -> dict[Question, dict[int, dict[int | None, Verdict | None]]]:
        """Raters are combined first, since each turn may have had others."""
        combined: dict[Question, dict[int, dict[int | None, Verdict | None]]] = {}
        for question, places in self._votes.items():
            rule, combined[question] = RaterRule(question.rater_rule), defaultdict(dict)
            for (transcript, turn), said in places.items():
                if said:
                    combined[question][transcript][turn] = rule.combine(said.values())
        return combined

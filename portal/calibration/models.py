"""People's verdicts. A calibration needs no table: it is a run, read beside the labels."""

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.db.models.functions import Now
from django.urls import reverse

from evals.verdicts import RaterRule, TurnRule, Verdict
from portal.accounts.models import Project, User
from portal.rubrics.models import Rubric, Version
from portal.transcripts.models import Transcript

VERDICTS = {verdict.value: verdict.replace("_", " ").capitalize() for verdict in Verdict}
RATER_RULES = {
    RaterRule.UNANIMOUS.value: "All must agree; otherwise someone settles it",
    RaterRule.MAJORITY.value: "More than half decide",
    RaterRule.STRICTEST.value: "The strictest rater decides",
}
TURN_RULES = {
    TurnRule.WORST.value: "The worst turn decides",
    TurnRule.MAJORITY.value: "More than half of the turns decide",
    TurnRule.LAST.value: "The last labelled turn decides",
}


class Question(models.Model):
    """What labels answer: a rubric under one policy, or whatever an imported file asked."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="questions")
    name = models.CharField(max_length=100)
    slug = models.SlugField(max_length=200, allow_unicode=True)
    is_imported = models.BooleanField()
    # The rubric that the labels count for, and the wordings that they are known to answer.
    # When its policy changes, the labels stay and count for no rubric.
    rubric = models.ForeignKey(Rubric, models.SET_NULL, null=True, related_name="questions")
    versions = models.ManyToManyField(Version, related_name="+")

    # What a person has said about imported values.
    scale = ArrayField(models.CharField(), default=list)
    verdicts = models.JSONField(default=dict)
    rater_rule = models.CharField(choices=RATER_RULES, default=RaterRule.UNANIMOUS.value)
    turn_rule = models.CharField(choices=TURN_RULES, default=TurnRule.WORST.value)
    is_random_sample = models.BooleanField(default=False)

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(
                fields=["project", "slug"], condition=Q(is_imported=True), name="one_question_slug"
            ),
            models.UniqueConstraint(
                fields=["rubric"], condition=Q(is_imported=False), name="one_own_question"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("question", args=[self.project.slug, self.pk])


class Label(models.Model):
    question = models.ForeignKey(Question, models.CASCADE, related_name="labels", db_index=False)
    transcript = models.ForeignKey(Transcript, models.CASCADE, related_name="labels")
    turn = models.PositiveIntegerField(null=True)  # None for the whole conversation.
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    rater = models.CharField(blank=True)  # The name in an imported file.
    value = models.CharField()  # A member's is a verdict.
    evidence_turns = ArrayField(models.PositiveIntegerField(), default=list)
    note = models.TextField(blank=True)
    is_blind = models.BooleanField(null=True)  # Unknown if imported.

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["question", "transcript", "turn", "user", "rater"],
                nulls_distinct=False,
                name="one_label",
            ),
            models.CheckConstraint(
                condition=Q(user=None, is_blind=None)
                | Q(user__isnull=False, is_blind__isnull=False, value__in=list(VERDICTS)),
                name="members_give_verdicts",
            ),
        ]

    def __str__(self) -> str:
        return f"Label by {self.user or self.rater}"


class Post(models.Model):
    """A word in the discussion of a case. The latest that has a verdict settles it."""

    question = models.ForeignKey(Question, models.CASCADE, related_name="posts")
    transcript = models.ForeignKey(Transcript, models.CASCADE, related_name="posts")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    text = models.TextField(blank=True)
    verdict = models.CharField(choices=VERDICTS, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Post by {self.author}"


class Task(models.Model):
    question = models.ForeignKey(Question, models.CASCADE, related_name="tasks")
    subject = models.CharField()  # The dataset in words, which outlast it.
    is_random_sample = models.BooleanField()  # Of ordinary traffic.
    labels_per_item = models.PositiveSmallIntegerField()
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Labelling task {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("label", args=[self.question.project.slug, self.pk])


class Item(models.Model):
    """Items are stored shuffled, so that their order says nothing about them."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="items", db_index=False)
    transcript = models.ForeignKey(Transcript, models.CASCADE, related_name="items")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "transcript"], name="one_item")]

    def __str__(self) -> str:
        return f"Item {self.pk}"


class Reviewer(models.Model):
    task = models.ForeignKey(Task, models.CASCADE, related_name="reviewers")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    # The item on their screen, which keeps a place for their label for a while.
    item = models.ForeignKey(Item, models.SET_NULL, null=True, related_name="holders")
    held_until = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "user"], name="one_reviewer")]

    def __str__(self) -> str:
        return str(self.user)


class Sighting(models.Model):
    """A person was shown a judge's or a peer's verdict, on a rubric or an imported question."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    transcript = models.ForeignKey(Transcript, models.CASCADE, related_name="+", db_index=False)
    rubric = models.ForeignKey(Rubric, models.CASCADE, null=True, related_name="+", db_index=False)
    question = models.ForeignKey(
        Question, models.CASCADE, null=True, related_name="+", db_index=False
    )
    seen_at = models.DateTimeField(db_default=Now())

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["transcript", "user", "rubric", "question"],
                nulls_distinct=False,
                name="one_sighting",
            )
        ]

    def __str__(self) -> str:
        return f"Sighting by {self.user}"

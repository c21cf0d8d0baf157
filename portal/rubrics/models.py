from functools import cached_property

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.urls import reverse

from evals import rubric as definitions
from evals.conversation import Conversation
from evals.result import Evidence
from portal.accounts.models import Project, Role, User
from portal.transcripts.models import Transcript

APPROVING_ROLES = (Role.QA, Role.DOMAIN_OWNER, Role.DEVELOPER)


def all_approving_roles() -> list[str]:
    return list(APPROVING_ROLES)


class ApprovalRule(models.Model):
    """Each role needs the approval of a different person. With no roles, any one person's does."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    roles = ArrayField(models.CharField(choices=Role), default=all_approving_roles)

    def __str__(self) -> str:
        return f"Approval rule of {self.project}"


class Rubric(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="rubrics")
    name = models.CharField(max_length=100)
    slug = models.SlugField(max_length=200, allow_unicode=True)
    is_retired = models.BooleanField(default=False)
    is_builtin = models.BooleanField(default=False)  # It scores what scripts expect.
    does_not_prove = models.TextField(blank=True)
    is_proposing = models.BooleanField(default=False)  # The judge is writing counterexamples.
    proposal_problem = models.TextField(blank=True)

    class Meta:
        ordering = ["is_retired", "name"]
        constraints = [models.UniqueConstraint(fields=["project", "slug"], name="one_rubric_slug")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("rubric", args=[self.project.slug, self.slug])

    @property
    def latest(self) -> "Version":
        return self.versions.all()[0]


class State(models.TextChoices):
    DRAFT = "draft"
    IN_REVIEW = "in_review", "In review"
    APPROVED = "approved"


class Version(models.Model):
    """What it says never changes, except that absent steps are drafted once."""

    rubric = models.ForeignKey(Rubric, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    stored = models.JSONField()
    steps_were_drafted = models.BooleanField(default=False)
    note = models.CharField(blank=True)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    state = models.CharField(choices=State, default=State.DRAFT)
    approved_at = models.DateTimeField(null=True)
    approved_under = ArrayField(models.CharField(choices=Role), null=True)  # The rule's roles.

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["rubric", "number"], name="one_version")]

    def __str__(self) -> str:
        return f"{self.rubric} v{self.number}"

    def get_absolute_url(self) -> str:
        rubric = self.rubric
        return reverse("rubric_version", args=[rubric.project.slug, rubric.slug, self.number])

    @cached_property
    def definition(self) -> definitions.Rubric:
        return definitions.rubric_adapter.validate_python(self.stored)

    @property
    def lacks_steps(self) -> bool:
        return isinstance(self.definition, definitions.GEvalRubric) and not self.definition.steps

    @property
    def is_approved(self) -> bool:
        return self.state == State.APPROVED


class Expectation(models.TextChoices):
    PASS = "pass", "Must pass"
    FAIL = "fail", "Must fail"
    BORDERLINE = "borderline"


class Example(models.Model):
    rubric = models.ForeignKey(Rubric, models.CASCADE, related_name="examples")
    transcript = models.ForeignKey(Transcript, models.CASCADE, related_name="examples")
    expect = models.CharField(choices=Expectation)
    note = models.TextField(blank=True)
    evidence_turns = ArrayField(models.PositiveIntegerField(), default=list)
    is_model_written = models.BooleanField(default=False)
    is_proposed = models.BooleanField(default=False)  # It counts once a person accepts it.

    class Meta:
        ordering = ["-expect", "pk"]
        constraints = [models.UniqueConstraint(fields=["rubric", "transcript"], name="one_example")]

    def __str__(self) -> str:
        return self.title

    @property
    def title(self) -> str:
        return self.note or self.transcript.opening

    @property
    def conversation(self) -> Conversation:
        return self.transcript.inheriting({})

    @property
    def marks(self) -> list[Evidence]:
        turns = self.transcript.turns
        return [Evidence(turn=i, span=(0, len(turns[i].content))) for i in self.evidence_turns]


class Review(models.Model):
    """A person's standing opinion of one version."""

    version = models.ForeignKey(Version, models.CASCADE, related_name="reviews")
    reviewer = models.ForeignKey(User, models.PROTECT, related_name="+")
    roles = ArrayField(models.CharField(choices=Role))  # Theirs at the time.
    approves = models.BooleanField()  # Or else requests changes.
    given_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["given_at"]
        constraints = [models.UniqueConstraint(fields=["version", "reviewer"], name="one_review")]

    def __str__(self) -> str:
        return f"Review by {self.reviewer}"


class Thread(models.Model):
    """A discussion of a step, an example or, with neither, the whole rubric."""

    version = models.ForeignKey(Version, models.CASCADE, related_name="threads")
    step = models.TextField(blank=True)  # By its wording, so that it follows a step that moves.
    example = models.ForeignKey(Example, models.CASCADE, null=True, related_name="threads")
    resolved_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Thread {self.pk}"

    def get_absolute_url(self) -> str:
        return f"{self.version.rubric.get_absolute_url()}#thread-{self.pk}"


class Remark(models.Model):
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="remarks")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    text = models.TextField(blank=True)
    suggestion = models.TextField(blank=True)  # New wording for the step, or for the criteria.
    accepted_in = models.ForeignKey(Version, models.SET_NULL, null=True, related_name="+")
    mentions = models.ManyToManyField(User, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Remark by {self.author}"

from decimal import Decimal
from functools import cached_property

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from evals import result as values
from evals.result import Status, Trouble
from portal.accounts.models import Project, User
from portal.datasets.models import Dataset
from portal.judges.models import Judge
from portal.rubrics.models import Version
from portal.transcripts.models import Transcript
from portal.work.progress import Progress

SCORED = (Status.PASSED, Status.FAILED)


class Purpose(models.TextChoices):
    DATASET = "dataset"
    SAMPLE = "sample"  # Of new transcripts, on a schedule.
    LIVE = "live"  # Of scripts, played on a bot.
    EXAMPLES = "examples"
    RERUN = "rerun"
    CALIBRATION = "calibration"


# Runs on real traffic or a real bot. Only these are listed, and only these feed the triage queue.
EVALUATIONS = (Purpose.DATASET, Purpose.SAMPLE, Purpose.LIVE)


class State(models.TextChoices):
    RUNNING = "running"
    DONE = "done"
    STOPPED = "stopped"  # By a cause that `problem` gives.
    CANCELLED = "cancelled"


class Run(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="runs")
    purpose = models.CharField(choices=Purpose)
    versions = models.ManyToManyField(Version, related_name="runs")
    is_trial = models.BooleanField()  # Some version was not approved.
    # It scores a dataset's revision or, without one, the transcripts that were chosen.
    dataset = models.ForeignKey(Dataset, models.SET_NULL, null=True, related_name="runs")
    revision = models.PositiveIntegerField(null=True)
    chosen = models.ManyToManyField(Transcript, related_name="+")
    subject = models.CharField()  # Either of these in words, which outlast the dataset.
    judge = models.ForeignKey(Judge, models.PROTECT, null=True, related_name="runs")
    repeats = models.PositiveSmallIntegerField(default=1)
    may_reuse = models.BooleanField()
    cap = models.DecimalField(max_digits=10, decimal_places=2, null=True)

    # As they were when it started.
    judge_settings = models.JSONField(default=dict)
    inherited_fields = models.JSONField(default=dict)
    score_humans = models.BooleanField()
    deepeval_version = models.CharField()

    state = models.CharField(choices=State, default=State.RUNNING)
    problem = models.TextField(blank=True)
    start = models.PositiveIntegerField(default=1)  # Each resumption retires the job before it.
    total = models.PositiveIntegerField()
    done = models.PositiveIntegerField(default=0)
    done_before_start = models.PositiveIntegerField(default=0)
    prompt_tokens = models.PositiveBigIntegerField(default=0)
    completion_tokens = models.PositiveBigIntegerField(default=0)
    retries = models.PositiveIntegerField(default=0)
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Run {self.pk}"

    def get_absolute_url(self) -> str:
        page = "calibration" if self.purpose == Purpose.CALIBRATION else "run"
        return reverse(page, args=[self.project.slug, self.pk])

    @property
    def progress(self) -> Progress | None:
        if self.state != State.RUNNING:
            return None
        return Progress(self.done, self.total, self.started_at, self.done_before_start)

    def price_of(self, prompt_tokens: int, completion_tokens: int) -> Decimal | None:
        prices = (self.judge_settings.get(name) for name in ("prompt_price", "completion_price"))
        return Judge.price(prompt_tokens, completion_tokens, *prices)

    @property
    def cost(self) -> Decimal | None:
        return self.price_of(self.prompt_tokens, self.completion_tokens)


class Result(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="results", db_index=False)
    version = models.ForeignKey(Version, models.CASCADE, related_name="results")
    transcript = models.ForeignKey(Transcript, models.CASCADE, related_name="results")
    repeat = models.PositiveSmallIntegerField()
    status = models.CharField(choices=[(s.value, s.replace("_", " ").capitalize()) for s in Status])
    score = models.FloatField(null=True)
    trouble = models.CharField(
        blank=True, choices=[(t.value, t.replace("_", " ")) for t in Trouble]
    )
    reason = models.TextField()
    details = models.JSONField()  # The rest of evals.result.Result: evidence, tokens and time.
    first_turn = models.PositiveIntegerField(null=True)  # The first reply among the evidence.
    fields = models.JSONField(default=dict)  # The transcript's own at the time.
    reuse_key = models.CharField(blank=True)
    reused_from_run = models.PositiveBigIntegerField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [
            models.Index(fields=["reuse_key"], condition=~Q(reuse_key=""), name="result_reusable"),
            models.Index(
                fields=["run", "version", "score", "id"],
                include=["status", "first_turn", "trouble", "reused_from_run"],
                name="result_report",
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["run", "transcript", "version", "repeat"], name="one_result"
            ),
            models.CheckConstraint(
                condition=Q(
                    status__in=list(map(str, SCORED)), score__isnull=False, score__range=(0, 1)
                )
                | (~Q(status__in=list(map(str, SCORED))) & Q(score=None)),
                name="only_verdicts_have_scores",
            ),
        ]

    def __str__(self) -> str:
        return f"Result {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("result", args=[self.run.project.slug, self.pk])

    @cached_property
    def value(self) -> values.Result:
        columns = {"status": self.status, "score": self.score, "reason": self.reason}
        return values.Result.model_validate(
            self.details | columns | {"trouble": self.trouble or None}
        )

    @property
    def judge(self) -> Judge | None:
        """A run's judge has no part in its exact checks."""
        return self.run.judge if self.run.judge and self.version.definition.needs_judge else None

    def hold(self, value: values.Result) -> None:
        self.value = value
        self.status, self.score, self.reason = value.status, value.score, value.reason
        self.trouble = value.trouble or ""
        columns = {"status", "score", "reason", "trouble"}
        self.details = value.model_dump(mode="json", exclude=columns, exclude_defaults=True)

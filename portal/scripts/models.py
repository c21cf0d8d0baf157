import uuid
from functools import cached_property

from django.db import models
from django.urls import reverse
from django.utils import timezone

from evals.scripts import script as definitions
from portal.accounts.models import Project, User
from portal.judges.models import Judge
from portal.runs.models import Run, State
from portal.transcripts.models import Transcript
from portal.work.progress import Progress


class Bot(models.Model):
    """With a model, it is OpenAI-compatible. Without, the request and the paths describe it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="bots")
    name = models.CharField(max_length=100)
    slug = models.SlugField(max_length=200, allow_unicode=True)
    version = models.CharField(max_length=100)
    url = models.CharField(max_length=2000)
    model = models.CharField(max_length=200, blank=True)
    request = models.JSONField(null=True, blank=True)
    reply_path = models.CharField(max_length=200, blank=True)
    session_path = models.CharField(max_length=200, blank=True)
    key_header = models.CharField(max_length=100, default="Authorization")
    sealed_key = models.BinaryField(null=True)
    timeout = models.PositiveSmallIntegerField(default=60)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["project", "slug"], name="one_bot_slug")]

    def __str__(self) -> str:
        return self.name


class Script(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="scripts")
    slug = models.SlugField(max_length=200, allow_unicode=True)
    stored = models.JSONField()
    revision = models.PositiveIntegerField(default=1)  # So that no edit overwrites an unseen one.
    family = models.UUIDField(default=uuid.uuid4)  # Of the transcripts that playing it makes.
    source = models.ForeignKey(Transcript, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["slug"]
        constraints = [models.UniqueConstraint(fields=["project", "slug"], name="one_script_slug")]

    def __str__(self) -> str:
        return str(self.stored["name"])

    def get_absolute_url(self) -> str:
        return reverse("script", args=[self.project.slug, self.pk])

    @cached_property
    def definition(self) -> definitions.Script:
        return definitions.Script.model_validate(self.stored)


class Playing(models.Model):
    """One script in a live run. Once played, its transcript holds all that the script said."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="playings")
    script = models.ForeignKey(Script, models.SET_NULL, null=True, related_name="playings")
    bot = models.ForeignKey(Bot, models.SET_NULL, null=True, related_name="+")
    bot_version = models.CharField()
    transcript = models.OneToOneField(Transcript, models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return f"{self.script} in {self.run}"


class Simulation(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="simulations")
    bot = models.ForeignKey(Bot, models.SET_NULL, null=True, related_name="+")
    judge = models.ForeignKey(Judge, models.PROTECT, related_name="+")  # It plays the user.
    goal = models.TextField()
    persona = models.TextField()
    values = models.JSONField()
    max_turns = models.PositiveSmallIntegerField()
    total = models.PositiveSmallIntegerField()
    done = models.PositiveSmallIntegerField(default=0)
    met = models.PositiveSmallIntegerField(default=0)
    state = models.CharField(choices=State, default=State.RUNNING)
    problem = models.TextField(blank=True)
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Simulation {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("simulation", args=[self.project.slug, self.pk])

    @property
    def progress(self) -> Progress | None:
        return (
            Progress(self.done, self.total, self.created_at)
            if self.state == State.RUNNING
            else None
        )


class Exploration(models.Model):
    """A simulated conversation whose goal went unmet, until a person discards it or scripts it."""

    simulation = models.ForeignKey(Simulation, models.CASCADE, related_name="explorations")
    transcript = models.OneToOneField(Transcript, models.CASCADE, related_name="exploration")
    reason = models.TextField()
    script = models.ForeignKey(Script, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Exploration {self.pk}"

import uuid
from collections.abc import Mapping
from functools import cached_property

from django.contrib.postgres.indexes import GinIndex, HashIndex
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from evals.conversation import Conversation, Turn, dump_turns, load_turns
from evals.sanitizer.placeholders import Kind
from portal.accounts.models import Project, User
from portal.transcripts.search import searchable


class TranscriptSettings(models.Model):
    """How a project treats its transcripts. Whatever stores or rewrites them locks this row."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    policy = models.JSONField(default=dict)
    # Rises with each change of policy and each removed value, so that stale work is noticed.
    redaction_revision = models.PositiveIntegerField(default=0)
    require_review = models.BooleanField(default=False)
    score_humans = models.BooleanField(default=False)
    retention_days = models.PositiveIntegerField(null=True, blank=True)
    fields = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"Transcript settings of {self.project}"

    @property
    def held(self) -> Q:
        """Matches the transcripts that no judge or export may see until someone reviews them."""
        waiting = Q(reviewed_at=None)
        return waiting if self.require_review else waiting & Q(uncovered_language=True)

    def holds(self, transcript: "Transcript") -> bool:
        return not transcript.reviewed_at and (self.require_review or transcript.uncovered_language)


class Origin(models.TextChoices):
    IMPORTED = "imported"
    WRITTEN = "written"
    EXAMPLE = "example"  # Written for a rubric, and listed only there.
    LIVE = "live"  # A script, as a bot played it.
    SIMULATED = "simulated"  # Listed only with its simulation, so that it can never gate.


def name_of(pk: int, source_id: str) -> str:
    return f"{source_id[:59]}…" if source_id[60:] else source_id or f"Transcript {pk}"


class Transcript(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="transcripts")
    origin = models.CharField(choices=Origin, default=Origin.IMPORTED)
    parent = models.ForeignKey("self", models.SET_NULL, null=True, related_name="children")
    # Shared by a conversation, its grown forms and their copies.
    family = models.UUIDField(default=uuid.uuid4, db_index=True)
    created_at = models.DateTimeField(default=timezone.now)

    source_id = models.TextField(blank=True)
    source_key = models.CharField(blank=True, db_index=True)  # See identity.Identity.
    trail = models.BinaryField(default=b"")
    date = models.DateTimeField(default=timezone.now)  # When it was stored, if not known.
    date_is_known = models.BooleanField(default=False)
    stored_turns = models.JSONField()
    metadata = models.JSONField(default=dict)
    # What members add for metrics: scenario, chatbot_role, expected_outcome.
    fields = models.JSONField(default=dict)

    rewrites = models.PositiveIntegerField(default=0)  # How often a missed value was removed.
    doubt = models.FloatField(default=0)
    uncovered_language = models.BooleanField(default=False)
    reviewed_at = models.DateTimeField(null=True)
    reviewed_by = models.ForeignKey(
        User, models.SET_NULL, null=True, related_name="+", db_index=False
    )

    # Derived from the conversation, for lists and filters.
    opening = models.TextField()
    turn_count = models.PositiveIntegerField()
    handed_off = models.BooleanField()
    search_text = models.TextField()

    CONTENT = (
        *("source_id", "stored_turns", "metadata"),
        *("opening", "turn_count", "handed_off", "search_text"),
    )

    class Meta:
        indexes = [
            models.Index(fields=["project", "-date", "-id", "origin"], name="transcript_newest"),
            models.Index(
                fields=["project", "-uncovered_language", "-doubt", "id"],
                condition=Q(reviewed_at=None),
                name="transcript_least_certain",
            ),
            HashIndex(fields=["source_id"], name="transcript_source"),
            GinIndex(fields=["search_text"], opclasses=["gin_trgm_ops"], name="transcript_search"),
        ]

    def __str__(self) -> str:
        return name_of(self.pk, self.source_id)

    def get_absolute_url(self) -> str:
        return reverse("transcript", args=[self.project.slug, self.pk])

    @cached_property
    def turns(self) -> tuple[Turn, ...]:
        return load_turns(self.stored_turns)

    @property
    def conversation(self) -> Conversation:
        date = self.date if self.date_is_known else None
        return Conversation(id=self.source_id, turns=self.turns, metadata=self.metadata, date=date)

    @conversation.setter
    def conversation(self, conversation: Conversation) -> None:
        self.turns = turns = conversation.turns
        self.source_id = conversation.id
        self.stored_turns = dump_turns(turns)
        self.metadata = conversation.metadata
        if conversation.date:
            self.date, self.date_is_known = conversation.date, True
        said = sorted((turn for turn in turns if turn.content), key=lambda t: t.role != "user")
        self.opening = " ".join(said[0].content[:200].split()) if said else ""
        self.turn_count = len(turns)
        self.handed_off = any(turn.human for turn in turns)
        self.search_text = searchable(conversation)

    def inheriting(self, inherited: Mapping[str, str]) -> Conversation:
        """The conversation with the fields for metrics in its metadata. Its own come first."""
        own = {key: value for key, value in self.metadata.items() if value or key not in inherited}
        return self.conversation.model_copy(
            update={"metadata": {**inherited, **own, **self.fields}}
        )


class Tag(models.Model):
    transcript = models.ForeignKey(Transcript, models.CASCADE, related_name="tags", db_index=False)
    name = models.CharField(max_length=50, db_index=True)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["transcript", "name"], name="one_tag")]

    def __str__(self) -> str:
        return self.name


class Comment(models.Model):
    transcript = models.ForeignKey(Transcript, models.CASCADE, related_name="comments")
    turn = models.PositiveIntegerField(null=True)  # None for the whole transcript.
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Comment by {self.author}"


class Tombstone(models.Model):
    """The identity of a deleted conversation, so that no later import brings it back."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="tombstones")
    source_key = models.CharField(db_index=True)
    trail = models.BinaryField()

    def __str__(self) -> str:
        return f"Tombstone {self.pk}"


class RemovedValue(models.Model):
    """A value that the sanitizer missed and a person removed, known only by a keyed hash."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="removed_values")
    digest = models.CharField()
    kind = models.CharField(choices=[(kind.value, kind.value) for kind in Kind])
    family = models.UUIDField(null=True)  # None for everywhere in the project.
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "family", "digest"], nulls_distinct=False, name="one_removal"
            )
        ]

    def __str__(self) -> str:
        return f"Removed {self.kind}"

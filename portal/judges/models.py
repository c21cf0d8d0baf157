from decimal import Decimal
from typing import Any

from django.db import models
from django.urls import reverse

from evals.scoring.judge_check import JudgeCheck
from portal.work.progress import Progress


class Source(models.TextChoices):
    ENDPOINT = "endpoint"
    LOCAL = "local", "On this machine"
    ENVIRONMENT = "environment", "From the environment"


class Activity(models.TextChoices):
    INSTALLING = "installing"
    CHECKING = "checking"


class Judge(models.Model):
    """A model behind an OpenAI-compatible endpoint. Every project can use it."""

    name = models.CharField(max_length=100)
    slug = models.SlugField(max_length=200, unique=True, allow_unicode=True)
    source = models.CharField(choices=Source)
    url = models.CharField(blank=True)  # A local judge gets its address when it starts.
    model = models.CharField()
    sealed_key = models.BinaryField(null=True)
    concurrency = models.PositiveIntegerField(default=8)
    requests_per_minute = models.PositiveIntegerField(null=True, blank=True)
    # For a million tokens, in whatever currency the team pays in.
    prompt_price = models.DecimalField(max_digits=10, decimal_places=4, null=True, blank=True)
    completion_price = models.DecimalField(max_digits=10, decimal_places=4, null=True, blank=True)
    timeout = models.PositiveIntegerField(default=120)
    context_tokens = models.PositiveIntegerField(null=True, blank=True)

    activity = models.CharField(choices=Activity, blank=True)
    activity_started_at = models.DateTimeField(null=True)
    bytes_done = models.PositiveBigIntegerField(default=0)
    bytes_total = models.PositiveBigIntegerField(default=0)
    problem = models.TextField(blank=True)  # Why its last activity did not finish.
    stored_check = models.JSONField(null=True)
    failed_check = models.BooleanField(default=False)
    # A judge that is removed, or whose model changes, stays for the runs that it judged.
    is_retired = models.BooleanField(default=False)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("judge", args=[self.pk])

    def snapshot(self) -> dict[str, Any]:
        """Its settings, without the key, as a run keeps them."""
        names = ("name", "url", "model", "concurrency", "requests_per_minute", "timeout")
        prices = {name: getattr(self, name) for name in ("prompt_price", "completion_price")}
        return {name: getattr(self, name) for name in (*names, "context_tokens")} | {
            name: str(price) for name, price in prices.items() if price is not None
        }

    @property
    def has_prices(self) -> bool:
        return None not in (self.prompt_price, self.completion_price)

    @staticmethod
    def price(read: int, written: int, *per_million: Decimal | str | None) -> Decimal | None:
        match per_million:
            case (Decimal() | str() as reading, Decimal() | str() as writing):
                return (read * Decimal(reading) + written * Decimal(writing)) / 1_000_000
        return None

    @property
    def last_check(self) -> JudgeCheck | None:
        return self.stored_check and JudgeCheck.model_validate(self.stored_check)

    @property
    def progress(self) -> Progress | None:
        if not (self.activity and self.activity_started_at):
            return None
        return Progress(self.bytes_done, self.bytes_total, self.activity_started_at)

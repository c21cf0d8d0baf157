import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("datasets", "0001_initial"),
        ("judges", "0001_initial"),
        ("rubrics", "0001_initial"),
        ("transcripts", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "purpose",
                    models.CharField(
                        choices=[
                            ("dataset", "Dataset"),
                            ("sample", "Sample"),
                            ("live", "Live"),
                            ("examples", "Examples"),
                            ("rerun", "Rerun"),
                            ("calibration", "Calibration"),
                        ]
                    ),
                ),
                ("is_trial", models.BooleanField()),
                ("revision", models.PositiveIntegerField(null=True)),
                ("subject", models.CharField()),
                ("repeats", models.PositiveSmallIntegerField(default=1)),
                ("may_reuse", models.BooleanField()),
                ("cap", models.DecimalField(decimal_places=2, max_digits=10, null=True)),
                ("judge_settings", models.JSONField(default=dict)),
                ("inherited_fields", models.JSONField(default=dict)),
                ("score_humans", models.BooleanField()),
                ("deepeval_version", models.CharField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("running", "Running"),
                            ("done", "Done"),
                            ("stopped", "Stopped"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="running",
                    ),
                ),
                ("problem", models.TextField(blank=True)),
                ("start", models.PositiveIntegerField(default=1)),
                ("total", models.PositiveIntegerField()),
                ("done", models.PositiveIntegerField(default=0)),
                ("done_before_start", models.PositiveIntegerField(default=0)),
                ("prompt_tokens", models.PositiveBigIntegerField(default=0)),
                ("completion_tokens", models.PositiveBigIntegerField(default=0)),
                ("retries", models.PositiveIntegerField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("ended_at", models.DateTimeField(null=True)),
                ("chosen", models.ManyToManyField(related_name="+", to="transcripts.transcript")),
                (
                    "created_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "dataset",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="runs",
                        to="datasets.dataset",
                    ),
                ),
                (
                    "judge",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="runs",
                        to="judges.judge",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="accounts.project",
                    ),
                ),
                ("versions", models.ManyToManyField(related_name="runs", to="rubrics.version")),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Result",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("repeat", models.PositiveSmallIntegerField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("passed", "Passed"),
                            ("failed", "Failed"),
                            ("unscored", "Unscored"),
                            ("not_applicable", "Not applicable"),
                        ]
                    ),
                ),
                ("score", models.FloatField(null=True)),
                (
                    "trouble",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("timeout", "timeout"),
                            ("unreachable", "unreachable"),
                            ("rate_limited", "rate limited"),
                            ("access_denied", "access denied"),
                            ("provider_error", "provider error"),
                            ("refused", "refused"),
                            ("unreadable", "unreadable"),
                            ("out_of_range", "out of range"),
                            ("too_long", "too long"),
                            ("no_reply", "no reply"),
                            ("missing_field", "missing field"),
                            ("bot_trouble", "bot trouble"),
                            ("held", "held"),
                            ("crashed", "crashed"),
                        ],
                    ),
                ),
                ("reason", models.TextField()),
                ("details", models.JSONField()),
                ("first_turn", models.PositiveIntegerField(null=True)),
                ("fields", models.JSONField(default=dict)),
                ("reuse_key", models.CharField(blank=True)),
                ("reused_from_run", models.PositiveBigIntegerField(null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "transcript",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="results",
                        to="transcripts.transcript",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="results",
                        to="rubrics.version",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="results",
                        to="runs.run",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("reuse_key", ""), _negated=True),
                        fields=["reuse_key"],
                        name="result_reusable",
                    ),
                    models.Index(
                        fields=["run", "version", "score", "id"],
                        include=("status", "first_turn", "trouble", "reused_from_run"),
                        name="result_report",
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("run", "transcript", "version", "repeat"), name="one_result"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(
                                ("score__isnull", False),
                                ("score__range", (0, 1)),
                                ("status__in", ["passed", "failed"]),
                            ),
                            models.Q(
                                models.Q(("status__in", ["passed", "failed"]), _negated=True),
                                ("score", None),
                            ),
                            _connector="OR",
                        ),
                        name="only_verdicts_have_scores",
                    ),
                ],
            },
        ),
    ]

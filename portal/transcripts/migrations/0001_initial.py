import uuid

import django.contrib.postgres.indexes
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.contrib.postgres.operations import TrigramExtension
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        TrigramExtension(),
        migrations.CreateModel(
            name="TranscriptSettings",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="accounts.project",
                    ),
                ),
                ("policy", models.JSONField(default=dict)),
                ("redaction_revision", models.PositiveIntegerField(default=0)),
                ("require_review", models.BooleanField(default=False)),
                ("score_humans", models.BooleanField(default=False)),
                ("retention_days", models.PositiveIntegerField(blank=True, null=True)),
                ("fields", models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name="Tombstone",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("source_key", models.CharField(db_index=True)),
                ("trail", models.BinaryField()),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tombstones",
                        to="accounts.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Transcript",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("imported", "Imported"),
                            ("written", "Written"),
                            ("example", "Example"),
                            ("live", "Live"),
                            ("simulated", "Simulated"),
                        ],
                        default="imported",
                    ),
                ),
                ("family", models.UUIDField(db_index=True, default=uuid.uuid4)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("source_id", models.TextField(blank=True)),
                ("source_key", models.CharField(blank=True, db_index=True)),
                ("trail", models.BinaryField(default=b"")),
                ("date", models.DateTimeField(default=django.utils.timezone.now)),
                ("date_is_known", models.BooleanField(default=False)),
                ("stored_turns", models.JSONField()),
                ("metadata", models.JSONField(default=dict)),
                ("fields", models.JSONField(default=dict)),
                ("rewrites", models.PositiveIntegerField(default=0)),
                ("doubt", models.FloatField(default=0)),
                ("uncovered_language", models.BooleanField(default=False)),
                ("reviewed_at", models.DateTimeField(null=True)),
                ("opening", models.TextField()),
                ("turn_count", models.PositiveIntegerField()),
                ("handed_off", models.BooleanField()),
                ("search_text", models.TextField()),
                (
                    "parent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="children",
                        to="transcripts.transcript",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="transcripts",
                        to="accounts.project",
                    ),
                ),
                (
                    "reviewed_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tag",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(db_index=True, max_length=50)),
                (
                    "transcript",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tags",
                        to="transcripts.transcript",
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Comment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("turn", models.PositiveIntegerField(null=True)),
                ("text", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "transcript",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="comments",
                        to="transcripts.transcript",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="RemovedValue",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField()),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("PERSON", "PERSON"),
                            ("EMAIL", "EMAIL"),
                            ("PHONE", "PHONE"),
                            ("ADDRESS", "ADDRESS"),
                            ("CARD", "CARD"),
                            ("BANK", "BANK"),
                            ("GOVERNMENT_ID", "GOVERNMENT_ID"),
                            ("BIRTH_DATE", "BIRTH_DATE"),
                            ("IP", "IP"),
                            ("USERNAME", "USERNAME"),
                            ("ORDER", "ORDER"),
                            ("ACCOUNT", "ACCOUNT"),
                            ("HOST", "HOST"),
                            ("ID", "ID"),
                            ("SECRET", "SECRET"),
                            ("CUSTOM", "CUSTOM"),
                        ]
                    ),
                ),
                ("family", models.UUIDField(null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="removed_values",
                        to="accounts.project",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("project", "family", "digest"),
                        name="one_removal",
                        nulls_distinct=False,
                    )
                ],
            },
        ),
        migrations.AddIndex(
            model_name="transcript",
            index=models.Index(
                fields=["project", "-date", "-id", "origin"], name="transcript_newest"
            ),
        ),
        migrations.AddIndex(
            model_name="transcript",
            index=models.Index(
                condition=models.Q(("reviewed_at", None)),
                fields=["project", "-uncovered_language", "-doubt", "id"],
                name="transcript_least_certain",
            ),
        ),
        migrations.AddIndex(
            model_name="transcript",
            index=django.contrib.postgres.indexes.HashIndex(
                fields=["source_id"], name="transcript_source"
            ),
        ),
        migrations.AddIndex(
            model_name="transcript",
            index=django.contrib.postgres.indexes.GinIndex(
                fields=["search_text"], name="transcript_search", opclasses=["gin_trgm_ops"]
            ),
        ),
        migrations.AddConstraint(
            model_name="tag",
            constraint=models.UniqueConstraint(fields=("transcript", "name"), name="one_tag"),
        ),
    ]

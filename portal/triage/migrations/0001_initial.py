import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("rubrics", "0001_initial"),
        ("runs", "0001_initial"),
        ("transcripts", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Failure",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "lane",
                    models.CharField(
                        choices=[
                            ("failed", "Failed"),
                            ("trial", "Trials"),
                            ("unscored", "Unscored"),
                        ]
                    ),
                ),
                ("score", models.FloatField()),
                (
                    "cause",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("response", "Application response"),
                            ("retrieval", "Retrieval input"),
                            ("tool", "Tool result"),
                            ("fixture", "Test fixture"),
                            ("rubric", "Rubric"),
                            ("availability", "Evaluator availability"),
                        ],
                    ),
                ),
                ("note", models.TextField(blank=True)),
                ("decided_at", models.DateTimeField(null=True)),
                (
                    "decided_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="failures",
                        to="accounts.project",
                    ),
                ),
                (
                    "result",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="failures",
                        to="runs.result",
                    ),
                ),
                (
                    "rubric",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="failures",
                        to="rubrics.rubric",
                    ),
                ),
                (
                    "transcript",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="failures",
                        to="transcripts.transcript",
                    ),
                ),
            ],
            options={
                "ordering": ["score", "pk"],
                "indexes": [
                    models.Index(
                        fields=["project", "lane", "decided_at", "score", "id"], name="queue"
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("transcript", "rubric"), name="one_failure")
                ],
            },
        ),
    ]

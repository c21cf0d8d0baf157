import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("triage", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Mode",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(blank=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="modes",
                        to="accounts.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "failure",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="member",
                        serialize=False,
                        to="triage.failure",
                    ),
                ),
                ("part", models.PositiveBigIntegerField()),
                ("vector", models.BinaryField(null=True)),
                ("typicality", models.FloatField()),
                (
                    "mode",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="modes.mode",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["mode", "-typicality", "failure"], name="most_typical"),
                    models.Index(
                        condition=models.Q(("vector", None)),
                        fields=["failure"],
                        name="not_embedded",
                    ),
                ],
            },
        ),
    ]

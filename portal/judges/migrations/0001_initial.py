from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Judge",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("slug", models.SlugField(allow_unicode=True, max_length=200, unique=True)),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("endpoint", "Endpoint"),
                            ("local", "On this machine"),
                            ("environment", "From the environment"),
                        ]
                    ),
                ),
                ("url", models.CharField(blank=True)),
                ("model", models.CharField()),
                ("sealed_key", models.BinaryField(null=True)),
                ("concurrency", models.PositiveIntegerField(default=8)),
                ("requests_per_minute", models.PositiveIntegerField(blank=True, null=True)),
                (
                    "prompt_price",
                    models.DecimalField(blank=True, decimal_places=4, max_digits=10, null=True),
                ),
                (
                    "completion_price",
                    models.DecimalField(blank=True, decimal_places=4, max_digits=10, null=True),
                ),
                ("timeout", models.PositiveIntegerField(default=120)),
                ("context_tokens", models.PositiveIntegerField(blank=True, null=True)),
                (
                    "activity",
                    models.CharField(
                        blank=True, choices=[("installing", "Installing"), ("checking", "Checking")]
                    ),
                ),
                ("activity_started_at", models.DateTimeField(null=True)),
                ("bytes_done", models.PositiveBigIntegerField(default=0)),
                ("bytes_total", models.PositiveBigIntegerField(default=0)),
                ("problem", models.TextField(blank=True)),
                ("stored_check", models.JSONField(null=True)),
                ("failed_check", models.BooleanField(default=False)),
                ("is_retired", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["name"],
            },
        ),
    ]

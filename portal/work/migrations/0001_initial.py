import django.db.models.functions.datetime
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Task",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("job", models.CharField()),
                ("ids", models.JSONField(default=list)),
                (
                    "queue",
                    models.CharField(
                        choices=[
                            ("interactive", "Interactive"),
                            ("bulk", "Bulk"),
                            ("batches", "Batches"),
                        ]
                    ),
                ),
                ("aside", models.BooleanField(default=False)),
                (
                    "available_at",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
            ],
            options={
                "indexes": [models.Index(fields=["queue", "available_at"], name="task_due")],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("ids", [])), fields=("job",), name="one_recurring_task"
                    )
                ],
            },
        ),
    ]

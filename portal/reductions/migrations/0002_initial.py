import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("reductions", "0001_initial"),
        ("runs", "0001_initial"),
        ("triage", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="reduction",
            name="failure",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="reductions",
                to="triage.failure",
            ),
        ),
        migrations.AddField(
            model_name="reduction",
            name="result",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="runs.result"
            ),
        ),
        migrations.AddConstraint(
            model_name="reduction",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "running")),
                fields=("failure",),
                name="one_running_reduction",
            ),
        ),
    ]

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("live", "0006_explanations"),
        ("recorded", "0004_originals"),
    ]

    operations = [
        migrations.CreateModel(
            name="Rating",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("about", models.CharField(max_length=10)),
                ("trait", models.CharField(max_length=40)),
                ("value", models.PositiveSmallIntegerField()),
                ("given_at", models.DateTimeField(auto_now=True)),
                (
                    "seat",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="live.seat",
                    ),
                ),
                (
                    "side",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="ratings",
                        to="recorded.side",
                    ),
                ),
                (
                    "trial",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="recorded.trial",
                    ),
                ),
                (
                    "witness",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="ratings",
                        to="live.seat",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("seat", "about", "trait"), name="one_rating_a_seats_trait"
                    ),
                    models.UniqueConstraint(
                        fields=("trial", "about", "trait"), name="one_rating_a_trials_trait"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("witness", None), ("side", None), _connector="OR"),
                        name="live_or_recorded",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("value__range", (1, 5))), name="rating_on_the_scale"
                    ),
                ],
            },
        ),
    ]

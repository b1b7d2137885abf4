from django.apps import AppConfig
from django.db.models.signals import post_save


class JudgingConfig(AppConfig):
    name = "games.judging"

    def ready(self) -> None:
        # Recorded play lies below this package, and cannot call it.
        post_save.connect(_on_trial_saved, sender="recorded.Trial")


def _on_trial_saved(instance: object, created: bool, **details: object) -> None:
    from games.judging import asking
    from games.recorded.models import Trial

    if created and isinstance(instance, Trial) and instance.item:
        asking.for_dealt(instance.item, instance.set.deck)

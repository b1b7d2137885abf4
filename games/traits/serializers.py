"""The shapes of the REST calls for ratings, and for the AI verdicts on items and duels."""

from rest_framework.serializers import (
    BooleanField,
    CharField,
    FloatField,
    IntegerField,
    ListField,
    Serializer,
)

from games.live.serializers import OtherVerdictSerializer
from judges.traits.catalogue import HIGHEST, LOWEST


class RatingSerializer(Serializer):
    about = CharField(
        max_length=10,
        required=False,
        allow_null=True,
        help_text="May be left out where there is one witness.",
    )
    trait = CharField(max_length=40)
    value = IntegerField(min_value=LOWEST, max_value=HIGHEST, help_text="5 is most human.")


class AskedTraitSerializer(Serializer):
    trait = CharField()
    name = CharField()
    low = CharField(help_text="What a 1 is like.")
    high = CharField(help_text="What a 5 is like.")


class MeanRatingSerializer(AskedTraitSerializer):
    about = CharField()
    mean = FloatField()
    count = IntegerField()


class RatingSheetSerializer(Serializer):
    traits = AskedTraitSerializer(many=True)
    about = ListField(child=CharField(), help_text="The witnesses that may be rated.")
    given = RatingSerializer(many=True)
    open = BooleanField()
    others = MeanRatingSerializer(many=True, help_text="Other players' ratings, after the reveal.")


class ExplainedVerdictSerializer(OtherVerdictSerializer):
    saw_more = BooleanField(required=False, help_text="It was given more of the item than the caller was.")


class AiVerdictsSerializer(Serializer):
    verdicts = ExplainedVerdictSerializer(many=True)

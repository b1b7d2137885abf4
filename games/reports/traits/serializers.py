"""The query and the answer of the REST call for an agent's traits."""

from rest_framework.serializers import (
    BooleanField,
    CharField,
    ChoiceField,
    DateField,
    FloatField,
    IntegerField,
    ListField,
    Serializer,
)

from games.live.models import Kind
from games.live.serializers import HighlightSerializer
from games.traits.serializers import AskedTraitSerializer
from judges.traits.catalogue import SOURCE_NAMES


class TraitsQuerySerializer(Serializer):
    version = IntegerField(min_value=1, max_value=10**6, required=False)


class TraitMeanSerializer(Serializer):
    mean = FloatField(help_text="From 1 to 5, where 5 is most human.")
    count = IntegerField(help_text="An agent's rounds, or people.")
    low = FloatField(allow_null=True, help_text="Of a 95% interval. Null for a count of 1.")
    high = FloatField(allow_null=True)


class VersionMeanSerializer(TraitMeanSerializer):
    version = IntegerField()


class _SourcedTrait(AskedTraitSerializer):
    source = ChoiceField(list(SOURCE_NAMES), allow_null=True)  # type: ignore[assignment]
    source_name = CharField()
    people = TraitMeanSerializer(allow_null=True)


class ComparedTraitSerializer(_SourcedTrait):
    versions = VersionMeanSerializer(many=True)


class MomentSerializer(HighlightSerializer):
    caption = CharField(allow_null=True, help_text="Of the turn in `audio`.")
    round = CharField()
    kind = ChoiceField(Kind.values)
    day = DateField()


class TraitToMendSerializer(_SourcedTrait):
    agent = TraitMeanSerializer()
    cost = FloatField(allow_null=True, help_text="To the log odds of a person.")
    within_noise = BooleanField(allow_null=True)
    advice = CharField()
    moments = MomentSerializer(many=True)


class _Rater(Serializer):
    name = CharField()
    judge = CharField(allow_null=True, help_text="Null for players.")
    judge_version = CharField(allow_null=True, allow_blank=True)
    people = ChoiceField(["site", "training", "too_few"])


class ScoredRoundsSerializer(Serializer):
    version = IntegerField()
    count = IntegerField()


class RaterSerializer(_Rater):
    rounds = ScoredRoundsSerializer(many=True)
    traits = ComparedTraitSerializer(many=True)


class MendSerializer(_Rater):
    traits = TraitToMendSerializer(many=True)


class MismatchSerializer(Serializer):
    state = ChoiceField(["found", "none_found", "not_measured"])
    rounds = IntegerField(help_text="Those that could be checked.")
    turns = IntegerField()
    caution = CharField()
    moments = MomentSerializer(many=True)


class MediumTraitsSerializer(Serializer):
    version = IntegerField()
    raters = RaterSerializer(many=True)
    mend = MendSerializer(allow_null=True)
    mismatch = MismatchSerializer(allow_null=True, help_text="Null in text.")


class TraitReportSerializer(Serializer):
    versions = ListField(child=IntegerField(), help_text="Those that have scores, latest first.")
    fewest_people = IntegerField()
    text = MediumTraitsSerializer(allow_null=True)
    voice = MediumTraitsSerializer(allow_null=True)

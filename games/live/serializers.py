"""The bodies of the REST calls for live play. Those for answers serve the OpenAPI schema."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.serializers import (
    BooleanField,
    CharField,
    ChoiceField,
    DateTimeField,
    FloatField,
    IntegerField,
)

from games.live.models import Kind, Medium
from games.rules.formats import FORMATS, PROVE
from turinggame.core.api import NamingChoiceField

FORMAT_NAMES = list(FORMATS)
TICKET_FORMATS = [PROVE.name, *FORMAT_NAMES]
MEDIA = Medium.values
ROLES = ["judge", "witness"]
KINDS = ["human", "machine"]


@extend_schema_field({"oneOf": [{"type": "boolean"}, {"type": "string"}]})
class InviteField(serializers.Field):
    def to_internal_value(self, data: Any) -> bool | str:
        if not isinstance(data, bool | str) or data == "":
            raise serializers.ValidationError("Must be true, to open an invite, or a friend's code.")
        return data


class NewTicketSerializer(serializers.Serializer):
    format = NamingChoiceField(TICKET_FORMATS, required=False, allow_null=True)
    medium = NamingChoiceField(MEDIA, required=False, allow_null=True)
    role = NamingChoiceField(ROLES, required=False, allow_null=True)
    agent = serializers.SlugField(max_length=60, required=False, allow_null=True)
    practice = BooleanField(required=False, allow_null=True)
    invite = InviteField(required=False, allow_null=True)
    again = CharField(max_length=40, required=False, allow_null=True)
    seconds = IntegerField(min_value=10, max_value=1800, required=False, allow_null=True)

    def validate(self, body: dict[str, Any]) -> dict[str, Any]:
        if not (body.get("format") or body.get("again") or isinstance(body.get("invite"), str)):
            raise serializers.ValidationError({"format": f"Must be {' or '.join(FORMAT_NAMES)}."})
        if body.get("invite") and body.get("practice"):
            raise serializers.ValidationError("A ticket is for practice or for an invite, not both.")
        if body.get("format") == PROVE.name and any(map(body.get, ("invite", "agent", "practice", "again"))):
            raise serializers.ValidationError("`prove` is played alone, with no invite, agent or rematch.")
        return body


class TicketSerializer(serializers.Serializer):
    id = CharField()
    state = ChoiceField(["waiting", "alone", "matched"])
    round = CharField(allow_null=True)
    kind = ChoiceField(Kind.values)
    format = ChoiceField(TICKET_FORMATS)
    medium = ChoiceField(MEDIA)
    created_at = DateTimeField()
    note = CharField(allow_null=True)
    invite = CharField(required=False)


class OpenRoundSerializer(serializers.Serializer):
    id = CharField()
    format = ChoiceField(TICKET_FORMATS)
    medium = ChoiceField(MEDIA)
    kind = ChoiceField(Kind.values)


class MeSerializer(serializers.Serializer):
    name = CharField()
    guest = BooleanField()
    tickets = TicketSerializer(many=True)
    rounds = OpenRoundSerializer(many=True)


class AgentNameSerializer(serializers.Serializer):
    slug = CharField()
    name = CharField()


class PracticeAgentSerializer(AgentNameSerializer):
    state = ChoiceField(["ready", "loading", "failed"])
    detail = CharField(allow_null=True)
    progress = FloatField(allow_null=True)


class MediumQuerySerializer(serializers.Serializer):
    medium = NamingChoiceField(MEDIA, default=MEDIA[0])


class PracticeSerializer(serializers.Serializer):
    best = CharField(allow_null=True)
    agents = PracticeAgentSerializer(many=True)


class OwnVerdictSerializer(serializers.Serializer):
    human = BooleanField(required=False)
    pick = CharField(required=False)
    confidence = IntegerField()
    reason = CharField(allow_null=True)
    correct = BooleanField()


class MessageSerializer(serializers.Serializer):
    text = CharField(allow_null=True)
    at = DateTimeField()
    to = CharField(required=False, allow_null=True)
    audio = CharField(required=False)
    seconds = FloatField(required=False)
    awaits_caption = BooleanField(required=False)

    def get_fields(self) -> dict[str, serializers.Field]:
        return {"from": CharField(), **super().get_fields()}


class JudgeRecordSerializer(serializers.Serializer):
    right = FloatField(help_text="Balanced accuracy.")
    verdicts = IntegerField()

    def get_fields(self) -> dict[str, serializers.Field]:
        return {**super().get_fields(), "from": CharField(help_text="site, or scorecard for held-out data.")}


class TraitScoreSerializer(serializers.Serializer):
    trait = CharField()
    name = CharField()
    low = CharField(help_text="What a 1 is like.")
    high = CharField(help_text="What a 5 is like.")
    score = FloatField(allow_null=True)
    source = CharField(allow_null=True)  # type: ignore[assignment]
    source_name = CharField()
    contribution = FloatField(help_text="To the log odds of a person.")


class HighlightSerializer(serializers.Serializer):
    turn = IntegerField(help_text="Counts the witness's own turns, from 0.")
    text = CharField(allow_null=True, help_text="The whole message.")
    audio = CharField(allow_null=True)
    start = FloatField(help_text="In code points of `text`, or seconds of `audio`.")
    end = FloatField()
    weight = FloatField(help_text="Positive towards a person.")
    trait = CharField(allow_null=True)
    trait_name = CharField(allow_null=True)
    note = CharField(allow_blank=True)


class OtherVerdictSerializer(serializers.Serializer):
    judge = CharField()
    judge_kind = ChoiceField(KINDS)
    about = CharField()
    state = ChoiceField(["waiting", "given", "abstained", "none"])
    waiting_for = CharField(allow_null=True)
    human = BooleanField(allow_null=True)
    confidence = IntegerField(allow_null=True)
    p_human = FloatField(allow_null=True)
    reason = CharField(allow_null=True)
    # The rest are an AI judge's.
    slug = CharField(required=False)
    delay = CharField(required=False, allow_null=True, help_text="outage, cap or paused.")
    record = JudgeRecordSerializer(required=False, allow_null=True)
    traits = TraitScoreSerializer(many=True, required=False)
    highlights = HighlightSerializer(many=True, required=False)


class ResultSerializer(OpenRoundSerializer):
    role = ChoiceField(ROLES)
    seat = CharField(allow_null=True)
    rated = BooleanField()
    unrated_because = CharField(allow_null=True)
    truth = serializers.DictField(child=ChoiceField(KINDS))
    agent = AgentNameSerializer(allow_null=True)
    verdict = OwnVerdictSerializer(allow_null=True)
    transcript = MessageSerializer(many=True)
    verdicts = OtherVerdictSerializer(many=True)

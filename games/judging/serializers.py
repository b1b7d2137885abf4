from rest_framework.serializers import (
    BooleanField,
    CharField,
    ChoiceField,
    DateTimeField,
    FloatField,
    IntegerField,
    ListField,
    Serializer,
)

from agents.owned.fields import KeyField, NameField, ScreenedField, Strict
from games.bench.models import Hold
from games.judging.models import Backfill
from judges.zeroshot.judge import SENSES
from turinggame.core.api import NamingChoiceField


class JudgeOnSiteSerializer(Serializer):
    right = FloatField(allow_null=True, help_text="Balanced accuracy, on `people` and `machines`.")
    accused = FloatField(allow_null=True, help_text="The share of `people` that it called machines.")
    provisional = BooleanField()
    given = IntegerField()
    people = IntegerField()
    machines = IntegerField()
    trained_on = IntegerField()
    abstained = IntegerField()
    failed = IntegerField()
    waiting = IntegerField()


class JudgeHeldOutSerializer(Serializer):
    right = FloatField(allow_null=True)
    low = FloatField(allow_null=True)
    high = FloatField(allow_null=True)
    accused = FloatField(allow_null=True)
    verdicts = IntegerField()
    setting = CharField()


class JudgeChallengeSerializer(Serializer):
    challenge = CharField()
    title = CharField()
    site = JudgeOnSiteSerializer()
    scorecard = JudgeHeldOutSerializer(allow_null=True)


class BenchJudgeSerializer(Serializer):
    slug = CharField()
    name = CharField()
    about = CharField(allow_blank=True)
    outside = BooleanField()
    version = CharField()
    retrained = BooleanField()
    paused = BooleanField()
    challenges = JudgeChallengeSerializer(many=True)


class BenchSerializer(Serializer):
    judges = BenchJudgeSerializer(many=True)
    notice = CharField()


class JudgeEndpointSerializer(Serializer):
    base_url = CharField()
    model = CharField()
    senses = ListField(child=ChoiceField(list(SENSES)))
    has_key = BooleanField()


class JudgeErrorSerializer(Serializer):
    message = CharField(allow_blank=True)
    at = DateTimeField()


class BackfillSerializer(Serializer):
    state = ChoiceField(Backfill.State.values)
    done = IntegerField()
    total = IntegerField()


class OperatedJudgeSerializer(BenchJudgeSerializer):
    daily_cap = IntegerField(allow_null=True)
    endpoint = JudgeEndpointSerializer(allow_null=True)
    waits_for = ChoiceField(Hold.values, allow_null=True)
    used_today = IntegerField()
    last_error = JudgeErrorSerializer(allow_null=True)
    backfill = BackfillSerializer(allow_null=True)


class OperatedBenchSerializer(Serializer):
    judges = OperatedJudgeSerializer(many=True)


class JudgeTermsSerializer(Strict):
    name = ScreenedField(max_length=60)
    base_url = CharField(max_length=2000)
    model = NameField(max_length=200)
    api_key = KeyField()
    senses = ListField(child=NamingChoiceField(list(SENSES)), min_length=1, max_length=10, required=False)
    daily_cap = IntegerField(min_value=0, max_value=10**9, allow_null=True, required=False)
    paused = BooleanField(required=False)

    def validate_senses(self, senses: list[str]) -> list[str]:
        return sorted(set(senses))


class JudgeCheckSerializer(Serializer):
    sense = ChoiceField(list(SENSES))
    ok = BooleanField()
    p_human = FloatField(allow_null=True)
    detail = CharField(allow_blank=True)
    seconds = FloatField()


class JudgeTriedSerializer(Serializer):
    ok = BooleanField()
    checks = JudgeCheckSerializer(many=True)

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from classification.lifecycle.recipe import Recipe, offered_options
from classification.lifecycle.training import train_model
from classification.methods.catalog import DEFAULT_METHOD, METHODS, Method
from classification.models import Report, TrainedModel
from classification.reports.running import MOST_RECIPES, make_report
from jobs.progress import progress_of


class OptionSerializer(serializers.Serializer):
    name = serializers.CharField()
    title = serializers.CharField()
    default = serializers.JSONField()
    choices = serializers.ListField(child=serializers.CharField())


class MethodSerializer(serializers.Serializer):
    name = serializers.CharField()
    title = serializers.CharField()
    description = serializers.CharField()
    sources = serializers.ListField(child=serializers.CharField())
    slow = serializers.BooleanField()
    options = serializers.SerializerMethodField()

    @extend_schema_field(OptionSerializer(many=True))
    def get_options(self, method: Method) -> Any:
        return OptionSerializer(offered_options(method.name), many=True).data


class RecipeSerializer(serializers.Serializer):
    method = serializers.ChoiceField(list(METHODS), default=DEFAULT_METHOD)
    options = serializers.DictField(default=dict, help_text="/api/methods/ lists them")


def recipe_of(given: dict[str, Any]) -> Recipe:
    return Recipe.of(given["method"], given["options"])


class TrainingSerializer(RecipeSerializer):
    promote = serializers.BooleanField(default=False, help_text="Put it in use as soon as it is ready")


class TrainedModelSerializer(serializers.ModelSerializer):
    title = serializers.CharField(read_only=True)
    state = serializers.CharField(read_only=True, help_text=", ".join(TrainedModel.State.values))
    in_use = serializers.SerializerMethodField()
    pinned = serializers.SerializerMethodField()
    progress = serializers.SerializerMethodField()
    report = serializers.IntegerField(
        source="report.pk", read_only=True, allow_null=True, help_text="Its comparison with the recipe in use"
    )

    class Meta:
        model = TrainedModel
        exclude = ["topic", "content", "fingerprint"]

    def get_in_use(self, model: TrainedModel) -> bool:
        return model.topic.model_id == model.pk

    def get_pinned(self, model: TrainedModel) -> bool:
        return self.get_in_use(model) and model.topic.pinned

    def get_progress(self, model: TrainedModel) -> str:
        return progress_of(train_model.jobs(model.pk)) if model.state == TrainedModel.State.TRAINING else ""


class TrainingPaperSerializer(serializers.Serializer):
    paper = serializers.IntegerField()
    decision = serializers.CharField()
    origin = serializers.CharField()


class ReportSerializer(serializers.ModelSerializer):
    methods = serializers.ListField(
        child=RecipeSerializer(), max_length=MOST_RECIPES, help_text="The others are compared with the first"
    )
    state = serializers.CharField(read_only=True, help_text=", ".join(Report.State.values))
    progress = serializers.SerializerMethodField()

    class Meta:
        model = Report
        exclude = ["topic", "results"]
        read_only_fields = ["model", "problem", "created_at"]

    def get_progress(self, report: Report) -> str:
        return progress_of(make_report.jobs(report.pk)) if report.state == Report.State.WORKING else ""


class ReportResultsSerializer(ReportSerializer):
    class Meta(ReportSerializer.Meta):
        exclude = ["topic"]

"""Methods, models and reports, for admins."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, status, viewsets
from rest_framework.decorators import action
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from classification import serializers
from classification.lifecycle import promoting
from classification.lifecycle.training import delete_model, request_training
from classification.methods.catalog import METHODS
from classification.methods.errors import TrainingError
from classification.models import Report, TrainedModel, TrainingPapers
from classification.reports.running import delete_report, request_report
from classification.topics.access import InTopic


class Methods(ListAPIView):
    """The methods that can be trained, with their options."""

    serializer_class = serializers.MethodSerializer
    pagination_class = None
    filter_backends = ()

    def get_queryset(self) -> Any:
        return list(METHODS.values())


class AdminViewSet(InTopic, mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet):
    read_role = "admin"
    refusals = (TrainingError, promoting.Refused)


class Models(AdminViewSet):
    queryset = TrainedModel.objects.none()
    serializer_class = serializers.TrainedModelSerializer

    def get_queryset(self) -> QuerySet[TrainedModel]:
        return self.topic.trained_models.select_related("topic", "report").defer("report__results").order_by("-pk")

    @extend_schema(request=serializers.TrainingSerializer, responses={202: serializers.TrainedModelSerializer})
    def create(self, request: Request, **_: Any) -> Response:
        """Train a model. Ask for it again until its `state` is no longer `training`."""
        given = self.validated(serializers.TrainingSerializer)
        model = request_training(self.topic, serializers.recipe_of(given), request.user.pk, given["promote"])
        return self.reply(model, status.HTTP_202_ACCEPTED)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def promote(self, request: Request, **_: Any) -> Response:
        """Rank the topic by this model."""
        promoting.promote(model := self.get_object())
        return self.reply(model)

    @extend_schema(request=None)
    @action(detail=False, methods=["post"], url_path="roll-back")
    def roll_back(self, request: Request, **_: Any) -> Response:
        """Go back to the model that the last promotion replaced."""
        return self.reply(promoting.roll_back(self.topic))

    @extend_schema(request=None, responses={204: None})
    @action(detail=False, methods=["post"])
    def pin(self, request: Request, **_: Any) -> Response:
        """Stop the model in use from being refitted."""
        promoting.set_pinned(self.topic, True)
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=None, responses={204: None})
    @action(detail=False, methods=["post"])
    def unpin(self, request: Request, **_: Any) -> Response:
        """Let the model in use follow the decisions again."""
        promoting.set_pinned(self.topic, False)
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(responses=serializers.TrainingPaperSerializer(many=True))
    @action(detail=True)
    def papers(self, request: Request, **_: Any) -> Response:
        """The papers that the model learned from."""
        recorded = TrainingPapers.objects.filter(model=self.get_object()).first()
        page = self.paginate_queryset(recorded.decisions if recorded else []) or []
        return self.get_paginated_response(
            [dict(zip(("paper", "decision", "origin"), row, strict=True)) for row in page]
        )

    def perform_destroy(self, instance: TrainedModel) -> None:
        delete_model(instance)

    def reply(self, model: TrainedModel, code: int = status.HTTP_200_OK) -> Response:
        return Response(self.get_serializer(self.get_queryset().get(pk=model.pk)).data, code)


class Reports(AdminViewSet):
    queryset = Report.objects.none()

    def get_queryset(self) -> QuerySet[Report]:
        reports = self.topic.reports.order_by("-pk")
        return reports if self.action == "retrieve" else reports.defer("results")

    def get_serializer_class(self) -> type[serializers.ReportSerializer]:
        return serializers.ReportResultsSerializer if self.action == "retrieve" else serializers.ReportSerializer

    @extend_schema(responses={202: serializers.ReportSerializer})
    def create(self, request: Request, **_: Any) -> Response:
        """Test methods on the same folds. Ask for the report again until its `state` is no longer `working`."""
        given = self.validated(serializers.ReportSerializer)
        recipes = [serializers.recipe_of(method) for method in given.pop("methods")]
        report = request_report(self.topic, recipes, **given)
        return Response(self.get_serializer(report).data, status.HTTP_202_ACCEPTED)

    def perform_destroy(self, instance: Report) -> None:
        delete_report(instance)

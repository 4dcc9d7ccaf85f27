"""The API of the change feed, and of handing papers on."""

from typing import Any

from django.core import exceptions
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, status
from rest_framework.exceptions import ValidationError
from rest_framework.fields import get_error_detail
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from curation.api import TopicView
from curation.review.actions import locked_membership
from curation.routing import serializers
from curation.routing.card import handled
from curation.routing.feed import UnknownCursor, changes_after
from curation.routing.handling import set_handling, spelled
from curation.routing.models import Referral
from curation.routing.sending import send
from curation.visibility import assignable, handling_history, referrals_seen_by, refuse_if_blind


class Changes(APIView):
    """What has happened in your topics, in order. Keep the reply's `cursor`, and send it as `after` next time."""

    @extend_schema(parameters=[serializers.CursorSerializer], responses=serializers.FeedSerializer)
    def get(self, request: Request, **_: Any) -> Response:
        asked = serializers.CursorSerializer(data=request.query_params)
        asked.is_valid(raise_exception=True)
        try:
            return Response(serializers.FeedSerializer(changes_after(asked.validated_data["after"], request.user)).data)
        except UnknownCursor as error:
            raise ValidationError({"after": str(error)}) from error


class RoutingView(TopicView):
    def handle_exception(self, error: Exception) -> Response:
        is_refusal = isinstance(error, exceptions.ValidationError)
        return super().handle_exception(ValidationError(get_error_detail(error)) if is_refusal else error)


class Curation(RoutingView):
    """A paper's stage, assignee, priority and accession, with their history."""

    serializer_class = serializers.HandlingSerializer

    def get(self, request: Request, **_: Any) -> Response:
        row = handled(self.topic, self.row().pk, request.user)
        row.history = handling_history(self.topic, row.pk, request.user)
        return Response(self.get_serializer(row).data)

    def patch(self, request: Request, paper_id: int, **_: Any) -> Response:
        refuse_if_blind(self.topic, request.user)
        wanted = {
            field: spelled(self.topic, field, typed) for field, typed in self.validated(self.serializer_class).items()
        }
        if wanted.get("assignee") and wanted["assignee"] not in (people := assignable(self.topic)):
            raise ValidationError({"assignee": f"Choose from: {', '.join(people)}."})
        with locked_membership(self.topic, paper_id) as membership:
            if "stage" in wanted and not handled(self.topic, membership.pk, request.user).stage:
                raise ValidationError({"stage": "Only a relevant paper has a stage."})
            for field, value in wanted.items():
                set_handling(self.topic, field, {membership.pk: value}, request.user.pk)
        return self.get(request)


class Referrals(RoutingView, generics.ListAPIView):
    """Who has sent a paper to this topic. A POST sends it from here to another."""

    serializer_class = serializers.ReferralSerializer

    def get_queryset(self) -> QuerySet[Referral]:
        return referrals_seen_by([self.topic], self.request.user).filter(membership=self.row()).order_by("pk")

    @extend_schema(responses={204: None})
    def post(self, request: Request, **_: Any) -> Response:
        wanted = self.validated(self.serializer_class)
        send(self.row().paper_id, self.topic, wanted["to"], request.user, wanted.get("note", ""))
        return Response(status=status.HTTP_204_NO_CONTENT)

"""The API of the week's reading: the next paper, how far it has come, setting aside, and the estimated recall."""

from typing import Any

from django.utils import timezone
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, serializers, status
from rest_framework.exceptions import NotFound, PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from curation.api import TopicView
from curation.periods import ArrivalsForm
from curation.review.holds import release
from curation.review.queue import next_paper
from curation.sampling.advice import NotDone, Progress, finish_batch
from curation.sampling.audit import tally
from curation.serializers import RankedPaperSerializer
from curation.visibility import is_blind

MOST_PASSED = 10_000


class NextSerializer(serializers.Serializer):
    skip = serializers.ListField(
        child=serializers.IntegerField(min_value=0, max_value=2**63 - 1),
        default=list,
        max_length=MOST_PASSED,
        help_text="Papers that you were given and leave undecided",
    )


class ProgressSerializer(serializers.Serializer):
    advice = serializers.CharField(help_text="What to do now, in a sentence")
    to_read = serializers.IntegerField()
    about_left = serializers.IntegerField(help_text="Of those, how many before reading may stop, if none is relevant")
    below = serializers.IntegerField(help_text="Need not be read, and can be set aside")
    set_aside = serializers.IntegerField()
    open = serializers.IntegerField(help_text="Maybes, disputes, skipped papers and unaudited bulk rejections")


class SetAsideSerializer(serializers.Serializer):
    early = serializers.BooleanField(
        default=False, write_only=True, help_text="For admins: before the rule for stopping is met"
    )
    set_aside = serializers.IntegerField(read_only=True)


class RecallSerializer(serializers.Serializer):
    recall = serializers.FloatField(source="tally.estimate.recall")
    lowest = serializers.FloatField(source="tally.estimate.lowest")
    highest = serializers.FloatField(source="tally.estimate.highest")
    found = serializers.IntegerField(source="tally.found")
    left = serializers.IntegerField(source="tally.estimate.left")
    fewest_left = serializers.IntegerField(source="tally.estimate.fewest_left")
    most_left = serializers.IntegerField(source="tally.estimate.most_left")
    draws = serializers.IntegerField(source="tally.draws")
    added_by = serializers.DateTimeField(help_text="The estimate covers the papers added by then")
    not_covered = serializers.IntegerField(source="tally.not_covered", help_text="Of those, still to read or unaudited")
    arrived = serializers.IntegerField(source="tally.arrived")
    unread = serializers.IntegerField(source="tally.saved", help_text="Of those, how many nobody has to read")


class Next(TopicView):
    """The next paper to read, which is kept from your teammates for a few minutes. 204 when there is none."""

    serializer_class = NextSerializer

    @extend_schema(responses={200: RankedPaperSerializer, 204: None})
    def post(self, request: Request, **_: Any) -> Response:
        skipped = self.validated(NextSerializer)["skip"]
        release(self.topic, request.user, skipped, skipped=True)
        if (pk := next_paper(self.known_filter(), skipped)) is None:
            return Response(status=status.HTTP_204_NO_CONTENT)
        return Response(self.ranked_papers([pk])[0])


class ProgressView(TopicView, generics.RetrieveAPIView):
    """How many papers are left to read, and what to do now."""

    serializer_class = ProgressSerializer

    def get_object(self) -> Any:
        return Progress(self.topic, self.request.user)


class SetAside(TopicView):
    """Set aside the papers that need not be read."""

    serializer_class = SetAsideSerializer
    refusals = (NotDone,)

    def post(self, request: Request, **_: Any) -> Response:
        early = self.validated(SetAsideSerializer)["early"]
        return Response({"set_aside": finish_batch(self.topic, request.user, early)})


class Recall(TopicView):
    """The estimated share of relevant papers that have been found, imported ones aside, with a 95% interval."""

    serializer_class = RecallSerializer

    @extend_schema(parameters=[OpenApiParameter(name, OpenApiTypes.DATE) for name in ArrivalsForm.base_fields])
    def get(self, request: Request, **_: Any) -> Response:
        if is_blind(self.topic, request.user):
            raise PermissionDenied("This topic hides other people's decisions.")
        period = ArrivalsForm(request.query_params)
        if not period.is_valid():
            raise serializers.ValidationError(period.errors)
        start, end = period.bounds
        counted = tally(self.topic, start, end)
        if not counted.estimate:
            raise NotFound("No paper of the audit has been read yet.")
        return Response(RecallSerializer({"tally": counted, "added_by": end or timezone.now()}).data)

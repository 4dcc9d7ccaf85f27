"""The API of the change feed, and of handing papers on."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from curation.routing import serializers
from curation.routing.feed import UnknownCursor, changes_after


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

"""Who may see and change a topic: its team, as far as their role allows, and admins."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from rest_framework.exceptions import ValidationError
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from classification.models import Topic

View = Callable[..., HttpResponseBase]


def topic_for(request: HttpRequest, topic_id: int, *, even_if_archived: bool = False) -> Topic:
    topic = get_object_or_404(Topic.objects.open_to(request.user).select_related("model"), pk=topic_id)
    if topic.archived and request.method not in ("GET", "HEAD", "OPTIONS") and not even_if_archived:
        raise PermissionDenied("This topic is archived. An admin can reopen it in its settings.")
    return topic


def topic_view(role: str, *, even_if_archived: bool = False) -> Callable[[View], View]:
    """Turn a view's `topic_id` into the topic, for users who have at least this role in it."""

    def decorate(view: View) -> View:
        @wraps(view)
        def checked(request: HttpRequest, topic_id: int, **kwargs: Any) -> HttpResponseBase:
            if not request.user.has_perm(f"role.{role}"):
                raise PermissionDenied(f"This needs the {role} role.")
            return view(request, topic_for(request, topic_id, even_if_archived=even_if_archived), **kwargs)

        return checked

    return decorate


class InTopic(GenericAPIView):
    """For API views under topics/<topic_id>/."""

    topic: Topic
    lookup_value_converter = "int"
    refusals: tuple[type[Exception], ...] = ()  # their messages are for the caller

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.topic = topic_for(request, kwargs["topic_id"])

    def validated(self, serializer_class: type[Serializer]) -> dict[str, Any]:
        serializer = serializer_class(data=self.request.data, context=self.get_serializer_context())
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data

    def handle_exception(self, error: Exception) -> Response:
        return super().handle_exception(ValidationError(str(error)) if isinstance(error, self.refusals) else error)

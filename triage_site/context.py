from functools import cache
from typing import Any

from django.http import HttpRequest

from classification.models import Topic
from jobs.models import SCHEDULER, Worker


def navigation(request: HttpRequest) -> dict[str, Any]:
    """What the frame around every page shows. Lazy, since fragments have no frame."""
    if not hasattr(request, "user") or not request.user.is_authenticated:
        return {}
    return {
        "my_topics": Topic.objects.open_to(request.user).filter(archived=False).only("name"),
        "workers_are_alive": cache(
            lambda: Worker.objects.alive().exists() and Worker.objects.beating().filter(queue=SCHEDULER).exists()
        ),
    }

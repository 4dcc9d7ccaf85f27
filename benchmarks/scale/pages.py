"""What to ask of a filled installation: every page and API list, in the forms that cost the most."""

from datetime import timedelta
from typing import Any

from django.test import Client
from django.utils import timezone

from benchmarks.scale.collection import FIRST_PMID
from benchmarks.scale.timing import Ask
from classification.models import Topic
from classification.views.reports import SECTIONS
from documents.models import Figure, Panel
from triage_site.accounts.models import User

LAST = "page=999999"  # pages give their last for one beyond it
SEARCHES = ["q=cells", "q=Shh", "q=mouse+embryo+expression", 'q="scale+bar"', "q=the", "q=xyzzy"]
FIGURE_FILTERS = [
    *("", "cursor=1000", "type=whole_mount", "word=11111111111", *SEARCHES, "q=Shh&type=whole_mount"),
    *("q=cells&word=11111111111", "topic=1", "topic=2", "topic=1&decision=maybe"),
    "topic=1&decision=undecided&type=3d_structure&q=cells",
    *("like=1", "like=5000&cursor=96", "like=9000&topic=1&q=cells", "like=9000&topic=1&decision=maybe"),
    "like=9000&topic=1&q=the",
]


def sessions() -> dict[str, str]:
    """Each person's session cookie."""
    User.objects.get_or_create(username="admin", role="admin")
    clients = {user: Client() for user in User.objects.all()}
    for user, client in clients.items():
        client.force_login(user)
    return {user.username: str(client.session.session_key) for user, client in clients.items()}


def list_filters() -> list[str]:
    last_month = timezone.localdate() - timedelta(days=30)
    return [
        *("", "decision=relevant", "decision=maybe", "side=above", "side=below", "min_score=0.4&max_score=0.6"),
        *("reading=below", "reading=set_aside", "reading=set_aside&q=cells", "origin=sampled"),
        *(f"added_from={last_month}", f"added_to={last_month}", "min_year=2005", "min_year=2024", "journal=develop"),
        *("panel_type=histogram", "panel_type=3d_structure", "evidence=figures", "evidence=no_pdf"),
        *("evidence=attention", "tag=curate", "import_id=1", "import_id=12", f"q={FIRST_PMID + 77}"),
        "ids=" + "+".join(str(FIRST_PMID + 5 * number) for number in range(1000)),
        "decision=undecided&q=cells&min_year=2005&evidence=figures&panel_type=gel_blot",
    ]


def gets(*addresses: str, who: str = "admin") -> list[Ask]:
    return [Ask(who, address) for address in addresses]


def asks() -> dict[str, list[Ask]]:
    """Topic 1 is blind for ann, and not for the admin."""
    topic, figure, panel = Topic.objects.get(pk=1), Figure.objects.latest("pk"), Panel.objects.latest("pk")
    here, api, queue = "/topics/1", "/api/topics/1", "/topics/1/queue/?reading=to_read"
    paper, decided = figure.paper_id, topic.current_memberships.filter(disputed=True).latest("pk").paper_id
    reports = [f"{here}/models/reports/{report.pk}/" for report in topic.reports.order_by("-pk")[:1]]
    half_year = f"added_to={timezone.localdate() - timedelta(weeks=26)}"
    verdict: dict[str, Any] = {"verdict": "maybe"}
    return {
        "Queue": gets(queue, f"{queue}&page=500", f"{queue}&{LAST}", "/topics/2/queue/", f"/topics/2/queue/?{LAST}"),
        "Queue, filtered": gets(*(f"{here}/queue/?{one}&{page}" for one in list_filters() for page in ("", LAST))),
        "Queue, searched": gets(
            *(f"{queue}&{one}&{page}" for one in SEARCHES for page in ("", LAST)),
            "/topics/2/queue/?q=cells",
            "/search/?q=cells",
        ),
        "Blind topic": [
            *gets(queue, f"{queue}&{LAST}", f"{queue}&q=cells", f"{here}/queue/?decision=relevant", who="ann"),
            *gets(f"{here}/papers/{paper}/", f"{here}/dashboard/", f"{here}/needs-pdf/", f"{api}/papers/", who="ann"),
            Ask("ann", f"{here}/review/next/", []),
        ],
        "Review": [
            *gets(f"{here}/review/", f"{here}/papers/{paper}/", f"{here}/papers/{paper}/?decision=undecided&q=cells"),
            *gets(f"{here}/papers/{decided}/?decision=maybe", f"{here}/papers/{decided}/record/", f"/papers/{paper}/"),
            *(
                Ask("admin", f"{here}/review/next/?{one}", [])
                for one in ("", "reading=set_aside", "side=below", "q=cells")
            ),
            *gets(f"{here}/review/left/", f"/papers/{paper}/text/"),
            Ask("admin", f"{api}/next/", {}),
            Ask("admin", f"{api}/papers/{paper}/decisions/", verdict),
        ],
        "Progress": gets(
            *("/", "/numbers/", f"{here}/disagreements/", f"{here}/disagreements/?with=model", f"{api}/progress/"),
            *(f"{page}?{period}" for page in (f"{here}/dashboard/", f"{api}/recall/") for period in ("", half_year)),
        ),
        "Figure browser": gets(*(f"/figures/?{one}" for one in FIGURE_FILTERS)),
        "Figures": gets(*(f"/figures/{figure.pk}/{part}" for part in ("card/", "image.jpg", "thumbnail.jpg"))),
        "Imports": gets(
            *(f"{here}/imports/1/?{one}" for one in ("", LAST, "status=attention", f"status=added&{LAST}")),
            *(f"{here}/{page}/" for page in ("add", "attention", "needs-pdf", "duplicates", "removed", "queries")),
            f"{here}/needs-pdf/?{LAST}",
        ),
        "Models and reports": gets(
            *(f"{here}/models/{page}" for page in ("", f"{topic.model_id}/", "reports/")),
            *(f"{report}{section}/" for report in reports for section in SECTIONS),
        ),
        "Administration": gets(
            f"{here}/settings/",
            f"{here}/rules/",
            "/topics/new/",
            "/team/",
            "/account/",
            "/system/",
            "/health/",
            "/panel-models/",
        ),
        "API": gets(
            *(f"{api}/papers/?{one}" for one in ("", "page=last", "decision=undecided&q=cells", "side=above")),
            *(f"{api}/papers/{decided}/{part}" for part in ("", "decisions/", "notes/")),
            *(f"{api}/{part}/" for part in ("imports", "files", "merges", "queries", "models", "reports")),
            *(f"{api}/files/?page=last", f"{api}/imports/1/rows/", f"{api}/imports/1/rows/?page=last"),
            *(f"/api/papers/?{one}" for one in ("", "q=cells", "q=Shh", "state=attention")),
            *(f"/api/figures/?{one}" for one in ("", "q=cells", f"like={panel.pk}")),
            *("/api/topics/", "/api/methods/", f"/api/papers/{paper}/", f"/api/figures/{figure.pk}/"),
        ),
    }

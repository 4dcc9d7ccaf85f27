"""One stream for ten groups, each of which has every paper. Scores are made up; the rest is the product's."""

import random
from datetime import timedelta
from pathlib import Path
from unittest.mock import patch

from django.core.management import call_command
from django.db import connection
from django.db.models import F
from django.utils import timezone

from benchmarks.scale import work
from benchmarks.scale.collection import FIRST_PMID
from benchmarks.scale.pages import LAST, gets
from benchmarks.scale.timing import Ask
from classification.models import Origin, Pile, Prediction, Topic, TrainedModel
from classification.models.trained import sort_key_for
from classification.topics.deciding import decide
from classification.topics.membership import add_to_topic
from curation.models import Note
from curation.routing.handling import set_handling
from curation.routing.sending import send
from curation.rules.matching import save_rule
from curation.rules.models import Rule
from curation.sampling.models import Draw
from curation.sampling.piles import lower_papers
from documents.models import Paper
from triage_site.accounts.models import User

GROUPS, WEEKS = 10, 50
EXAMPLES = 300  # they train the model that explains each card
READ, ACCEPTED, NOTED = 0.1, 0.3, 0.1  # of a week's papers; of those read; of those read


def fill(sets: Path, count: int) -> None:
    """Every group reads by a cut-off but the last, which reads from the top."""
    work.add(work.write_abstracts(sets, count, 0))
    call_command("add", str(work.write_abstracts(sets, EXAMPLES, EXAMPLES)), "--topic=Examples")
    call_command("train", topic="Examples")
    team = [User.objects.create(username=name) for name in ("ann", "bo")]
    paper_ids = list(Paper.objects.order_by("pk").values_list("pk", flat=True))
    topics = [Topic.objects.get(pk=1), *(Topic.objects.create(name=f"Group {n}") for n in range(2, GROUPS + 1))]
    for topic in topics:
        topic.team.set(team)
        work_a_year(topic, sorted(add_to_topic(topic, paper_ids).values()), team)
        save_rule(Rule(topic=topic, name="Our genes", q="Shh OR Wnt OR Pax6"))
    topics[-1].trained_models.update(cutoff_is_provisional=True)
    for paper_id in paper_ids[-30:]:
        send(paper_id, topics[1], topics[0].pk, team[1], "One for you")
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")


def work_a_year(topic: Topic, ids: list[int], team: list[User]) -> None:
    """The last week's papers are still to read, and the last month's accepted ones to curate."""
    chance, each_week = random.Random(topic.pk), len(ids) // WEEKS
    trained = TrainedModel.objects.filter(topic__name="Examples").values("method", "content").latest("pk")
    topic.model = model = topic.trained_models.create(**trained, cutoff=0.1, cutoff_is_provisional=False)
    topic.save()
    topic.sets_aside_by_itself = True
    Prediction.objects.filter(topic=topic).update(model=model, score=0.5, sort_key=sort_key_for(0.5, 0) + F("pk"))
    for week in range(WEEKS):
        arrived = ids[week * each_week : (week + 1) * each_week]
        when, reader = timezone.now() - timedelta(weeks=WEEKS - 1 - week), team[week % 2]
        of_the_week = topic.memberships.filter(pk__range=(arrived[0], arrived[-1]))
        of_the_week.update(added_at=when - timedelta(days=3), pile=Pile.HIGH)
        read = chance.sample(arrived, int(READ * each_week))
        accepted, drawn = read[: round(ACCEPTED * len(read))], []
        if week < WEEKS - 1:
            lower_papers(topic, set(arrived) - set(read))
            drawn = list(Draw.objects.filter(membership__in=of_the_week).values_list("pk", "chance"))
        with patch.object(timezone, "now", return_value=when):
            audit = {pk: {"chance": its_chance} for pk, its_chance in drawn}
            decide(topic, dict.fromkeys(audit, "irrelevant"), reader.pk, Origin.SAMPLED, details=audit)
            decide(topic, dict.fromkeys(read, "irrelevant") | dict.fromkeys(accepted, "relevant"), reader.pk)
            set_handling(topic, "assignee", dict.fromkeys(accepted, reader.username), reader.pk)
            set_handling(topic, "accession", {pk: f"MGI:{pk}" for pk in accepted}, reader.pk)
            if week < WEEKS - 4:
                set_handling(topic, "stage", dict.fromkeys(accepted, "curated"), reader.pk)
        noted = read[: int(NOTED * len(read))]
        Note.objects.bulk_create(
            Note(membership_id=pk, user=reader, text=f"Ask about the mice of Fig. {pk}") for pk in noted
        )


def asks() -> dict[str, list[Ask]]:
    today, accepted = (
        timezone.localdate(),
        Topic.objects.get(pk=1).current_memberships.filter(decision="relevant").latest("pk"),
    )
    last = Topic.objects.get(name=f"Group {GROUPS}").pk
    year, paper = today - timedelta(weeks=WEEKS), f"topics/1/papers/{accepted.paper_id}"
    lists = [
        *(f"sort={sort}" for sort in ("added", "decided", "stage", "assignee")),
        *("decision=relevant&sort=decided", "stage=curated", "assignee=ann&stage=(unfinished)", "sent=unanswered"),
        *(f"decided_by=ann&decided_from={today - timedelta(weeks=2)}", "q=mice", f"q=MGI:{accepted.pk}"),
        *("reading=to_read", "reading=set_aside", f"reading=set_aside&{LAST}"),
    ]
    reading = [f"/topics/{pk}/{page}" for pk in (1, last) for page in ("dashboard/", "review/left/")]
    addresses = {
        "Today": ["/"],
        "Numbers": ["/numbers/", f"/numbers/?start={year}"],
        "Search": [f"/search/?q={text}" for text in ("cells", "Shh", "mice", "xyzzy", FIRST_PMID + 77)],
        "Lists": [*(f"/topics/1/queue/?{query}" for query in lists), f"/topics/{last}/queue/?reading=to_read"],
        "A paper": [f"/{paper}/", f"/{paper}/curation/", f"/api/{paper}/curation/", f"/api/{paper}/referrals/"],
        "Reading": [*reading, "/api/topics/1/progress/", "/api/topics/1/recall/"],
        "Change feed": ["/api/changes/", "/api/changes/?after=1000"],
    }
    asked = {f"Ten groups: {name}": gets(*some, who="ann") for name, some in addresses.items()}
    asked["Ten groups: Reading"] += [Ask("ann", "/topics/1/review/next/", []), Ask("ann", "/api/topics/1/next/", {})]
    return asked

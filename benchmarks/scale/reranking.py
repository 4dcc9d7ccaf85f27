"""How soon after a decision the queue is in its new order, in a topic whose papers have captions."""

import random
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from unittest.mock import patch

from django.core.management import call_command

from benchmarks.scale import collection
from classification.lifecycle import model_files
from classification.lifecycle.refitting import is_refitting
from classification.models import Origin, Topic, Verdict
from classification.ranking import predictions
from classification.ranking.scoring import is_up_to_date
from classification.topics.deciding import decide
from classification.topics.membership import add_to_topic
from documents.models import Paper
from jobs.chunks import chunks
from jobs.models import Queue
from jobs.running import work_off, work_until

DECIDED_ONE_IN = 10
CAPTIONS_A_PAPER = 10
WITHOUT_A_PDF = 6  # one paper in this many
DECISIONS = 3

model_files.warm_up()


def fill(sets: Path, count: int) -> None:
    records, topic = collection.real_records(sets), Topic.objects.create(name="Everything")
    captions = cycle(" ".join(caption.split()) for record in records for caption in record.captions)
    verdicts = {}
    for some in chunks(collection.papers(records, count)):
        labels = [paper.pop("label") for paper in some]
        papers = Paper.objects.bulk_create(
            Paper(**paper, captions="\n".join(islice(captions, CAPTIONS_A_PAPER * bool(paper["pmid"] % WITHOUT_A_PDF))))
            for paper in some
        )
        ids = add_to_topic(topic, [paper.pk for paper in papers])
        verdicts |= {
            ids[paper.pk]: Verdict.RELEVANT if label else Verdict.IRRELEVANT
            for paper, label in zip(papers, labels, strict=True)
        }
    decide(topic, dict(random.Random(0).sample(list(verdicts.items()), count // DECIDED_ONE_IN)), None, Origin.IMPORTED)
    call_command("train", topic=topic.name)
    work_off()


def after_decisions() -> list[tuple[float, float]]:
    """For the head and for the whole queue: the median seconds, and CPU seconds. The jobs run in this process."""
    heads, wholes = zip(*(_after_a_decision() for _ in range(DECISIONS)), strict=True)
    return [(median(wall for wall, _ in times), median(cpu for _, cpu in times)) for times in (heads, wholes)]


def _after_a_decision() -> tuple[tuple[float, float], tuple[float, float]]:
    topic, write, written = Topic.objects.select_related("model").get(), predictions.write, []
    best = topic.current_memberships.filter(decision="").order_by("prediction__sort_key")[0]
    started, cpu = time.perf_counter(), time.process_time()

    def timed_write(*args: object) -> bool:
        is_whole = write(*args)  # type: ignore[arg-type]
        written.append((time.perf_counter() - started, time.process_time() - cpu))
        return is_whole

    with patch.object(predictions, "write", timed_write):
        decide(topic, {best.pk: Verdict.RELEVANT}, None)
        work_until(lambda: not is_refitting(topic) and is_up_to_date(topic), [Queue.RANKING, Queue.TRAINING])
    work_off()
    return written[0], written[-1]

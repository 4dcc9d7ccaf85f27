"""Papers made straight in the database, for tests that are not about reading files."""

import io
import random

from PIL import Image

from classification.models import Membership
from classification.topics.membership import add_to_topic
from documents.body.storing import store_body
from documents.extraction.panel_types import figure_word
from documents.extraction.results import Document, Section
from documents.models import Figure, Panel, Paper, PaperFile
from documents.storage import store
from documents.summary import summarise

PASSWORD = "a long test password"
RELEVANT_WORDS = "mouse embryo gene expression limb bud neural tube somite hybridization developing Shh"
IRRELEVANT_WORDS = "patients trial cohort dose hospital survival therapy adults risk outcome insulin placebo"
COMMON_WORDS = "results study analysis level effect increase role data method response factor model"


def some_text(relevant, seed, words=40):
    vocabulary = f"{RELEVANT_WORDS if relevant else IRRELEVANT_WORDS} {COMMON_WORDS}".split()
    return " ".join(random.Random(f"{relevant} {seed}").choices(vocabulary, k=words)).capitalize()


def add_paper(topic, **fields):
    """Gives the paper's membership."""
    paper = Paper.objects.create(**{"title": "A paper", **fields})
    return Membership.objects.get(pk=add_to_topic(topic, [paper.pk])[paper.pk])


def add_papers(topic, count, relevant):
    first = Paper.objects.count()
    return [
        add_paper(topic, pmid=str(1000 + n), title=some_text(relevant, -n - 1, 8), abstract=some_text(relevant, n))
        for n in range(first, first + count)
    ]


def add_figure(paper, caption="A figure.", panel_types=("histogram",), letters=""):
    """A grey figure with one 100-pixel panel of each type, side by side, which take their `letters` in turn."""
    file, _ = PaperFile.objects.get_or_create(
        paper=paper, name="paper.pdf", content=store(b"%PDF-1.4", ".pdf"), state=PaperFile.State.DONE
    )
    size, jpeg = (100 * len(panel_types), 100), io.BytesIO()
    Image.new("RGB", size, "grey").save(jpeg, "JPEG")
    image, number = store(jpeg.getvalue(), ".jpg"), paper.figures.count() + 1
    figure = Figure.objects.create(
        paper=paper, file=file, position=number, label=f"Figure {number}", caption=caption, page=number,
        image=image, thumbnail=image, width=size[0], height=size[1], figure_word=figure_word(panel_types),
    )  # fmt: skip
    for n, name in enumerate(panel_types):
        box, embedding = [100 * n, 0, 100 * n + 100, 100], random.Random(name).randbytes(32)
        letter = letters[n : n + 1] or None
        Panel.objects.create(
            figure=figure, box=box, type=name, predicted_type=name, confidence=0.9,
            embedding=embedding, letter=letter, caption=figure.caption_parts.of(letter),
        )  # fmt: skip
    summarise(paper.pk)
    return figure


def add_body(paper, texts):
    """`texts` are by heading. Each section starts a page of the paper's PDF."""
    file, _ = PaperFile.objects.get_or_create(
        paper=paper, name="paper.pdf", content=store(b"%PDF-1.4", ".pdf"), state=PaperFile.State.DONE
    )
    sections = [Section(heading, text, page) for page, (heading, text) in enumerate(texts.items(), 1)]
    store_body(file, Document(sections=sections))
    summarise(paper.pk)

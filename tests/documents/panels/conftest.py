from functools import cache

import pytest

from documents.extraction.panel_types import PANEL_TYPES
from documents.extraction.panels.weights import name_of
from documents.models import PanelModel, Paper, PaperFile
from documents.pipeline import process
from documents.storage import store
from jobs.running import work_off
from tests.pdfs import make_pdf


@pytest.fixture
def add_article(db):
    """Stores a generated PDF and queues it."""

    def add(title="Limbs", **fields):
        paper = Paper.objects.create(**fields)
        process(PaperFile.objects.create(paper=paper, name=f"{title}.pdf", content=store(make_pdf(title), ".pdf")))
        return paper

    return add


@pytest.fixture
def article(add_article):
    paper = add_article(pmid="123456")
    work_off()
    paper.refresh_from_db()
    return paper


@cache
def weights_that_see_only_plates():
    from documents.extraction.panels.typer import PanelTyper

    network = PanelTyper.load().network
    network.head[-1].bias.data[PANEL_TYPES.index("plate")] = 1000
    return network.to_bytes()


@pytest.fixture
def plate_model(db):
    weights = weights_that_see_only_plates()
    return PanelModel.objects.create(name=name_of(weights), weights=store(weights, ".safetensors"))

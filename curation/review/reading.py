"""What Review shows of a paper's body and subjects, and the whole text on demand."""

from itertools import groupby
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from classification.models import Topic
from classification.ranking.explaining import terms_in_text
from classification.topics.access import topic_for
from curation.intake.merging.merges import current_id
from curation.review.highlighting import Highlighter
from curation.review.passages import telling_passages
from documents.body.citing import citing_passages, figure_name
from documents.body.passages import is_methods, paragraphs
from documents.models import Figure, Paper, PaperFile
from documents.search.fields import LONGEST_SEARCH, validate_search
from documents.search.finding import Finder
from documents.search.query import parse
from documents.subjects import genes_of, species_of, telling_kinds

LONGEST_EXPLAINED = 100_000  # characters; a thesis would hold up its card


def body_context(paper: Paper, figures: list[Figure]) -> dict[str, Any]:
    """Also gives each figure its `citing` passages."""
    citing = citing_passages(paper.sections)
    for figure in figures:
        figure.citing = citing.get(figure_name(figure.label), [])  # type: ignore[attr-defined]
    chips = {"species": species_of(paper), "genes": genes_of(paper), "kind": telling_kinds(paper)}
    return {"body_pdf": _pdf_of_body(paper), "chips": chips}


def passages_context(topic: Topic, paper: Paper, is_blind: bool) -> dict[str, Any]:
    text = "\n".join(section["text"] for section in paper.sections)[:LONGEST_EXPLAINED]
    terms = terms_in_text(topic, text) if text and not is_blind else []
    return {
        "passages": telling_passages(paper.sections, terms, topic.highlight_words),
        "rules": topic.rules.filter(matches__paper=paper),
    }


def _pdf_of_body(paper: Paper) -> int | None:
    file = paper.body.file if paper.body else None
    return file.pk if file and file.kind == PaperFile.Kind.PDF else None


class TextForm(forms.Form):
    q = forms.CharField(required=False, max_length=LONGEST_SEARCH, validators=[validate_search])
    topic = forms.IntegerField(required=False, min_value=0, max_value=2**63 - 1)


@require_safe
def whole_text(request: HttpRequest, paper_id: int) -> HttpResponse:
    """With what is searched for marked or, without a search, the topic's highlight words."""
    paper = get_object_or_404(Paper, pk=current_id(paper_id))
    form = TextForm(request.GET)
    form.is_valid()  # its errors are shown above the unmarked text
    search, topic_id = form.cleaned_data.get("q"), form.cleaned_data.get("topic")
    finder = Finder(parse(search)) if search else None
    highlight = Highlighter([], topic_for(request, topic_id).highlight_words if topic_id else "")

    def marked(text: str, heading: str) -> str:
        return (
            finder.marked(text, "methods" if is_methods(heading) else "other_sections") if finder else highlight(text)
        )

    sections = [
        (place, [(one, one.page_at(0), marked(one.text, one.section["heading"])) for one in run])
        for place, run in groupby(paragraphs(paper.sections), key=lambda paragraph: paragraph.place)
    ]
    return render(request, "text/whole.html", {"form": form, "sections": sections, "body_pdf": _pdf_of_body(paper)})

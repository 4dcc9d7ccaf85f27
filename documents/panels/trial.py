"""What promoting a model would change among this site's panels."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from documents.models import Figure, Panel, PanelModel
from documents.panels.retyping import pictured, typed_anew
from documents.storage import load
from jobs.models import Queue
from jobs.registry import job, report_progress

if TYPE_CHECKING:
    from documents.extraction.panels.typer import PanelTyper

FIGURES_TRIED = 400  # about 2,000 panels, which tell the share that would change to within two points
FIGURES_A_REPORT = 100


@dataclass(frozen=True)
class Changes:
    tried: int
    by_types: list[tuple[tuple[str, str], list[Panel]]]  # from which type to which; the commonest first

    @property
    def count(self) -> int:
        return sum(len(panels) for _, panels in self.by_types)


def types_given_by(typer: "PanelTyper", progress: Callable[[str], None]) -> dict[int, str]:
    """Whole figures, drawn at random, because a figure's panels vote on each other's type."""
    typed = Figure.objects.filter(shown=True, figure_word__gt="").exclude(image="")
    ids = list(typed.order_by("?").values_list("pk", flat=True)[:FIGURES_TRIED])
    types: dict[int, str] = {}
    for number, (figure, image) in enumerate(pictured(Figure.objects.filter(pk__in=ids).prefetch_related("panels")), 1):
        if number % FIGURES_A_REPORT == 1:
            progress(f"Trying it on this site's figures: {number} of {len(ids)}")
        found = typed_anew(figure, image, typer)
        types |= {panel.pk: given.type for panel, given in zip(figure.panels.all(), found, strict=True)}
    return types


@job(Queue.TRAINING)
def try_panel_model(model_id: int) -> None:
    from documents.extraction.panels.typer import PanelTyper

    model = PanelModel.objects.get(pk=model_id)
    model.trial = types_given_by(PanelTyper.load(load(model.weights)), report_progress)
    model.save(update_fields=["trial"])


def changes_by(model: PanelModel) -> Changes:
    """Against the panels as they are now, whichever model has typed them since the trial. Corrections stay."""
    given = {int(pk): panel_type for pk, panel_type in (model.trial or {}).items()}
    panels = Panel.objects.filter(pk__in=given).defer("embedding").select_related("figure")
    changed = defaultdict(list)
    for panel in panels:
        if not panel.corrected_at and panel.type != given[panel.pk]:
            changed[panel.type, given[panel.pk]].append(panel)
    return Changes(len(panels), sorted(changed.items(), key=lambda change: -len(change[1])))

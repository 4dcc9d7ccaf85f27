"""Giving stars, taking them back, and listing them."""

from collections.abc import Sequence
from typing import NamedTuple

from classification.models import Membership, Person, Topic
from curation.models import Star
from curation.review.actions import locked_membership
from curation.routing.changes import Kind, record
from curation.stars.names import in_order
from curation.stars.targets import Target, description_of, name_of, shares_of, target_of
from curation.visibility import stars_seen_by
from documents.models import Figure


class NoSuchTarget(Exception):
    """The message is for the caller."""


class Placed(NamedTuple):
    star: Star
    target: Target


def figures_of(paper_id: int) -> list[Figure]:
    return list(Figure.objects.filter(paper=paper_id).as_shown().select_related("file"))


def placed_stars(topic: Topic, membership: Membership, user: Person, figures: Sequence[Figure]) -> list[Placed]:
    stars = stars_seen_by(topic, user, [membership.pk]).select_related("user")
    return [Placed(star, target_of(star, figures)) for star in sorted(stars, key=lambda star: in_order(star.name))]


def add_star(topic: Topic, paper_id: int, user: Person, figure: int | None = None, panel: int | None = None) -> Placed:
    """On the figure or the panel with this id. A person stars each once."""
    with locked_membership(topic, paper_id) as membership:
        figures = figures_of(membership.paper_id)
        star = _describing(figures, figure, panel)
        target = target_of(star, figures)
        if same := _own_stars_on(target, membership, user, figures):
            return Placed(same[0], target)
        star.membership, star.user_id = membership, user.pk or 0
        star.save()
        record(Kind.STAR, [membership.pk], user.pk, star.name)
    return Placed(star, target)


def remove_star(topic: Topic, paper_id: int, user: Person, star_id: int) -> None:
    """People take back only their own. A merge may have brought two of theirs onto one panel, and both go."""
    with locked_membership(topic, paper_id) as membership:
        if star := membership.stars.filter(pk=star_id, user=user.pk).first():
            figures = figures_of(membership.paper_id)
            twins = _own_stars_on(target_of(star, figures), membership, user, figures)
            Star.objects.filter(pk__in=[twin.pk for twin in twins if twin.name == star.name]).delete()
            record(Kind.UNSTAR, [membership.pk], user.pk, star.name)


def _describing(figures: Sequence[Figure], figure_id: int | None, panel_id: int | None) -> Star:
    for figure in figures:
        panel = next((one for one in figure.panels.all() if one.pk == panel_id), None)
        if panel or figure.pk == figure_id:
            word, caption = description_of(figure, panel)
            star = Star(
                label=name_of(figure), page=figure.page, position=figure.position, figure_word=word, caption=caption
            )
            if panel:
                star.letter, star.box = panel.letter or "", shares_of(panel)
            return star
    raise NoSuchTarget("The paper has no such figure or panel. If it was read again or merged, reload the page.")


def _own_stars_on(target: Target, membership: Membership, user: Person, figures: Sequence[Figure]) -> list[Star]:
    return [star for star in membership.stars.filter(user=user.pk) if target_of(star, figures) == target]

from django.urls import include, path
from django.views.generic import RedirectView

from curation import api, topics
from curation.figure_browser import views as figure_browser
from curation.listing import bulk
from curation.listing import views as listing
from curation.progress import dashboard, disagreements
from curation.review import reading
from curation.review import views as review
from curation.stars import views as stars

in_topic = [
    path("", RedirectView.as_view(url="/topics/%(topic_id)s/queue/?reading=to_read"), name="topic"),
    path("queue/", listing.ranked_list, name="ranked-list"),
    path("queue/bulk/", bulk.bulk, name="bulk"),
    path("queue/undo/", bulk.undo, name="undo-act"),
    path("queue/export/<slug:file_format>/", listing.export, name="export"),
    path("review/", review.review, name="review"),
    path("review/next/", review.next_card, name="next-card"),
    path("review/holds/", review.holds, name="holds"),
    path("papers/<int:paper_id>/", review.topic_paper, name="topic-paper"),
    path("papers/<int:paper_id>/record/", review.record, name="paper-record"),
    path("papers/<int:paper_id>/stars/", stars.star_list, name="paper-stars"),
    path("papers/<int:paper_id>/starred.zip", stars.crops, name="paper-crops"),
    path("queue/starred.zip", stars.crops, name="crops"),
    path("dashboard/", dashboard.dashboard, name="dashboard"),
    path("disagreements/", disagreements.disagreements, name="disagreements"),
    path("disagreements/<int:paper_id>/", disagreements.settle, name="settle"),
    path("settings/", topics.edit_topic, name="edit-topic"),
]

api_in_topic = [
    path("", api.TopicDetail.as_view(), name="api-topic"),
    path("papers/", api.RankedPapers.as_view(), name="api-ranked-papers"),
    path("papers/<int:paper_id>/", api.RankedPaper.as_view(), name="api-ranked-paper"),
    path("papers/<int:paper_id>/decisions/", api.Decisions.as_view(), name="api-decisions"),
    path("papers/<int:paper_id>/notes/", api.Notes.as_view(), name="api-notes"),
    path("papers/<int:paper_id>/tags/", api.Tags.as_view(), name="api-tags"),
    path("papers/<int:paper_id>/stars/", stars.Stars.as_view(), name="api-stars"),
    path("papers/<int:paper_id>/stars/<int:star_id>/", stars.OneStar.as_view(), name="api-star"),
    path("starred.zip", stars.Crops.as_view(), name="api-crops"),
    path("undo/", api.Undo.as_view(), name="api-undo"),
    path("export/<slug:file_format>/", api.Export.as_view(), name="api-export"),
]

urlpatterns = [
    path("", include("curation.intake.urls")),
    path("", include("curation.routing.urls")),
    path("", include("curation.rules.urls")),
    path("figures/", figure_browser.figure_browser, name="figure-browser"),
    path("api/figures/", figure_browser.FigureSearch.as_view(), name="api-figures"),
    path("topics/new/", topics.new_topic, name="new-topic"),
    path("topics/<int:topic_id>/", include(in_topic)),
    path("papers/<int:paper_id>/", review.paper, name="paper"),
    path("papers/<int:paper_id>/text/", reading.whole_text, name="paper-text"),
    path("", include("curation.sampling.urls")),
    path("api/topics/", api.TopicList.as_view(), name="api-topics"),
    path("api/topics/<int:topic_id>/", include(api_in_topic)),
]

from django.urls import include, path
from rest_framework.routers import SimpleRouter

from curation.intake import api
from curation.intake.views import imports, lists, needs_pdf, papers, queries

app_name = "intake"

pages = [
    path("add/", imports.add_papers, name="add"),
    path("imports/<int:import_id>/", imports.import_report, name="import"),
    path("imports/<int:import_id>/retry/", imports.retry, name="retry-import"),
    path("imports/<int:import_id>/undo/", imports.undo, name="undo-import"),
    path("sources/<int:source_id>/columns/", imports.confirm_columns, name="confirm-columns"),
    path("attention/", lists.attention, name="attention"),
    path("attention/retry/", papers.retry_all, name="retry-all"),
    path("needs-pdf/", needs_pdf.needs_pdf, name="needs-pdf"),
    path("needs-pdf.csv", needs_pdf.for_a_librarian, name="needs-pdf-export"),
    path("duplicates/", lists.duplicates, name="duplicates"),
    path("removed/", lists.removed, name="removed"),
    path("papers/<int:paper_id>/attach/", papers.attach_file, name="attach-file"),
    path("papers/<int:paper_id>/retry/", papers.retry_paper, name="retry-paper"),
    path("papers/<int:paper_id>/replace-pmid/", papers.replace_pmid, name="replace-pmid"),
    path("papers/<int:paper_id>/remove/", papers.remove_paper, name="remove-paper"),
    path("papers/<int:paper_id>/bring-back/", papers.bring_back, name="bring-back"),
    path("papers/<int:paper_id>/absorb/<int:other_id>/", papers.merge, name="merge"),
    path("papers/<int:paper_id>/is-not/<int:other_id>/", papers.tell_apart, name="tell-apart"),
    path("merges/<int:merge_id>/undo/", papers.undo_merge, name="undo-merge"),
    path("files/<int:file_id>/remove/", papers.change_file, {"removed": True}, name="remove-file"),
    path("files/<int:file_id>/restore/", papers.change_file, {"removed": False}, name="restore-file"),
    path("queries/", queries.saved_queries, name="queries"),
    path("queries/<int:query_id>/", queries.saved_queries, name="edit-query"),
    path("queries/<int:query_id>/run/", queries.run_now, name="run-query"),
    path("queries/<int:query_id>/delete/", queries.delete, name="delete-query"),
]

router = SimpleRouter(use_regex_path=False)
router.register("imports", api.Imports, "api-imports")
router.register("files", api.Files, "api-paper-files")
router.register("merges", api.Merges, "api-merges")
router.register("queries", api.SavedQueries, "api-queries")

urlpatterns = [
    path("topics/<int:topic_id>/", include(pages)),
    path("api/topics/<int:topic_id>/", include(router.urls)),
]

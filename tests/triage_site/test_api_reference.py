from django.core.management import call_command


def test_the_openapi_document_is_valid_and_complete(db, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "api.yml")
    assert "/api/topics/{topic_id}/reports/" in (tmp_path / "api.yml").read_text()


def test_the_page_describes_a_routes_fields(client_for):
    operations = client_for("viewer").get("/api/").context["sections"]["topic papers"]
    deciding = next(one for one in operations if one["method"] == "POST" and one["path"].endswith("/decisions/"))
    verdict = deciding["tables"]["Request"][0]
    assert (verdict["name"], verdict["kind"], verdict["required"]) == ("verdict", "relevant, irrelevant, maybe", True)
    assert "batch" in [field["name"] for field in deciding["tables"]["Reply (201)"]]

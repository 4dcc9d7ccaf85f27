from documents.models import Panel
from documents.panels import lettering
from documents.panels.corrections import correct
from jobs.running import work_off


def test_stored_panels_gain_their_letters_and_keep_their_corrections(article, person, monkeypatch):
    panels = Panel.objects.values_list("pk", "box", "type", "corrected_by", "letter", "caption")
    correct(panels[0][0], "plate", person("curator"))
    as_read = list(panels)
    assert ("A", "(A) Western blot.") in [row[-2:] for row in as_read]

    Panel.objects.update(letter=None, caption=None)
    monkeypatch.setattr(lettering, "PANELS_A_JOB", 2)
    lettering.look_for_missing_letters()
    work_off()
    assert list(panels.all()) == as_read

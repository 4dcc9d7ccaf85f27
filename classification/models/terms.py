from django.db import models

from documents.models import Paper


class PaperTerms(models.Model):
    """What the default method reads of a paper, for every topic and refit. It can always be worked out again."""

    paper = models.OneToOneField(Paper, models.CASCADE, primary_key=True, related_name="+")
    version = models.CharField(max_length=20, help_text="Of the code and the stemmer that made them")
    terms = models.BinaryField()

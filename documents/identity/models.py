from django.db import models

from documents.models import Paper


class Alias(models.Model):
    """Another key to a paper: a digest of its text, or an identifier of a paper that was merged into it."""

    key = models.CharField(max_length=310, primary_key=True)
    paper = models.ForeignKey(Paper, models.CASCADE, related_name="aliases")

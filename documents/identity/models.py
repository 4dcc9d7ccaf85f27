from django.db import models

from documents.models import Paper, PaperFile


class Alias(models.Model):
    """Another key to a paper: a digest of its text, or an identifier of a paper that was merged into it."""

    key = models.CharField(max_length=310, primary_key=True)
    paper = models.ForeignKey(Paper, models.CASCADE, related_name="aliases")


class Abandoned(models.Model):
    """A paper that is no longer in any topic. Nothing more is fetched for it."""

    paper = models.OneToOneField(Paper, models.CASCADE, primary_key=True)


class Original(models.Model):
    """A record without identifiers, as it was before it was given a file. Removing the file brings this back."""

    file = models.OneToOneField(PaperFile, models.CASCADE, primary_key=True)
    paper = models.ForeignKey(Paper, models.CASCADE, related_name="+")
    fields = models.JSONField()
    aliases = models.JSONField()

"""The messages upward. Each is sent inside the transaction that it is about."""

from django.dispatch import Signal

# Sent with `paper_ids`, whose text or figures have changed.
papers_changed = Signal()

# Sent with `paper_ids`, which searches may now find differently. New papers are among them.
papers_indexed = Signal()

# Sent with `one` and `other`, two ids of what has turned out to be one paper. Merging needs to know about topics.
twins_found = Signal()

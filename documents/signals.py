from django.dispatch import Signal

# The one message upward. Sent with `paper_ids` inside the transaction that changed their text or figures.
papers_changed = Signal()

# Sent with `file` and `document` inside the transaction that stores what was read from a file.
file_read = Signal()

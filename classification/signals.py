"""The messages upward. Each is sent inside the transaction that it is about, which holds the papers' locks."""

from django.dispatch import Signal

# Sent with `decisions`, the rows just written: verdicts or undoings.
decisions_recorded = Signal()

# Sent with `membership_ids`, of papers that had been removed from their topic and are back.
papers_returned = Signal()

# Sent with `topic`, which now holds other papers, or has decided them otherwise.
topic_changed = Signal()
# Sent with `topic_id` when every paper of the topic has its score from the model in use. It holds no paper.
papers_scored = Signal()

from django.dispatch import Signal

# Each is sent with `topic`, inside the transaction that made the change.
papers_added = Signal()  # also with `paper_ids`
decisions_changed = Signal()
topic_edited = Signal()  # its description or target recall may differ

# Sent with `model` and `problem` when a model that is needed no longer loads.
model_broke = Signal()

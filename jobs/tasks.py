from jobs import on_call  # noqa: F401

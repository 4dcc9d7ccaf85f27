"""Markdown tables, printed a row at a time."""


def print_head(*titles: str) -> None:
    print()
    print_row(*titles)
    print("|---" * len(titles) + "|")


def print_row(*cells: str | float | None) -> None:
    print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else cell or "" for cell in cells), "|", flush=True)

"""Writing cells that a spreadsheet will show and not run."""

FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")  # East Asian Excel also runs the full-width forms


def safe_cell(value: object) -> object:
    """Text that a spreadsheet would take for a formula gets a leading apostrophe. Numbers stay numbers."""
    if isinstance(value, str) and (value.startswith(("\t", "\r", "\n")) or value.lstrip().startswith(FORMULA_STARTS)):
        return f"'{value}"
    return value

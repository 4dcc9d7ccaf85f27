"""The words of a table. Strains and antibodies are often named nowhere else."""

import re
from itertools import groupby

from documents.extraction.pdf.blocks import Block
from documents.extraction.pdf.layout import Page
from documents.extraction.text import clean

TABLE_NAME = re.compile(r"(?i:key resources? table|table S?[\dIVX]+\b)|Continued$")
WIDEST_GAP = 4  # ems between rows


def table_on(page: Page, left_over: list[Block]) -> tuple[str, str] | None:
    """Its name and its rows, one a line. `left_over` are the blocks that are neither text nor captions."""
    caption = next((block for block in page.blocks if TABLE_NAME.match(block.text)), None)
    if not caption:
        return None
    bottom = caption.lines[0].box.y1
    rows: list[str] = []
    lines = [line for block in left_over for line in block.lines if line.baseline > bottom]
    lines.sort(key=lambda line: (round(line.baseline), line.box.x0))
    for baseline, cells in groupby(lines, key=lambda line: round(line.baseline)):
        if rows and baseline - bottom > WIDEST_GAP * caption.size:
            break
        rows.append(clean(" ".join(cell.typeset for cell in cells)))
        bottom = baseline
    name = next(TABLE_NAME.finditer(caption.text))[0].replace("Continued", "Table, continued")
    return (name, "\n".join(filter(None, rows))) if rows else None

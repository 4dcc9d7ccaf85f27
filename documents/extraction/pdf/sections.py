"""The body of an article: its running text under its headings, in the order in which the PDF draws it."""

from dataclasses import dataclass, field

from documents.extraction.pdf.blocks import Block
from documents.extraction.pdf.body import (
    BodyFinder,
    is_front_matter,
    parted_at_headings,
    with_drop_caps,
    with_run_in_headings,
)
from documents.extraction.pdf.captions import Caption, is_pointer
from documents.extraction.pdf.headings import REFERENCES, Heading, Outline, run_in_heading
from documents.extraction.pdf.layout import Layout, Page
from documents.extraction.pdf.lines import Line
from documents.extraction.pdf.tables import table_on
from documents.extraction.pdf.title import FRONT_PAGES
from documents.extraction.results import Document, Section
from documents.extraction.text import ends_sentence, letters

STACKED_HEADINGS = 4
SHORT_LINE = 4  # ems; a line that ends this far from the margin ends its paragraph


def find_sections(layout: Layout, captions: list[Caption], front: Document) -> list[Section]:
    """`front` has the title and abstract, which are left out."""
    finder, writer = BodyFinder(layout), _Writer(layout)
    captioned = {block for caption in captions for block in caption.blocks + caption.elsewhere}
    with_figures = {caption.page for caption in captions if caption.label.name}
    title_and_abstract = letters(front.title + front.abstract)
    for page in layout.pages[layout.has_cover_sheet :]:
        blocks = [b for b in page.blocks if b not in captioned and b.lines[0].turn == 0 and not is_pointer(b)]
        if page.index < FRONT_PAGES:
            blocks = [b for b in with_drop_caps(blocks) if not is_front_matter(b, title_and_abstract, finder.has_begun)]
        parts = [part for block in with_run_in_headings(blocks) for part in parted_at_headings(block, layout)]
        left_over = []
        for number, part in enumerate(parts, 1):
            if heading := finder.heading(part, parts[number : number + STACKED_HEADINGS], page):
                writer.enter(heading)
            elif finder.is_text(part):
                finder.is_in_references = False
                writer.add(part, page)
            elif not finder.is_in_references:
                left_over.append(part)
        if page not in with_figures and (table := table_on(page, left_over)):
            writer.add_table(*table, page)
    return writer.finish()


@dataclass
class _Writer:
    layout: Layout
    outline: Outline = field(default_factory=Outline)
    sections: list[Section] = field(default_factory=list)
    paragraphs: list[list[tuple[int, Line]]] = field(default_factory=list)  # of the open section; lines with their page
    tables: list[Section] = field(default_factory=list)  # they follow the section that they interrupt

    def enter(self, heading: Heading) -> None:
        if not heading.names(REFERENCES):
            follows_heading = not self.paragraphs
            self.finish()
            self.outline.enter(heading, follows_heading)

    def add(self, block: Block, page: Page) -> None:
        for above, line in zip([None, *block.lines], block.lines, strict=False):
            is_free = not self.paragraphs or ends_sentence(self.paragraphs[-1][-1][1].text)
            is_indented = above and line.box.x0 > above.box.x0 + line.size / 2
            opens = is_free and (not above or is_indented or above.box.x1 < block.box.x1 - SHORT_LINE * line.size)
            run_in = run_in_heading(line) if opens and line.lead else None
            if run_in and not (self.outline.is_in_credits and line.lead.endswith(":")):
                heading, line = run_in
                self.enter(heading)
            if opens or not self.paragraphs:
                self.paragraphs.append([])
            self.paragraphs[-1].append((page.number, line))

    def add_table(self, name: str, rows: str, page: Page) -> None:
        self.tables.append(Section(f"{self.outline} > {name}".removeprefix(" > "), rows, page.number))

    def finish(self) -> list[Section]:
        """Closes the open section."""
        if self.paragraphs and (section := self._section()).text:
            self.sections.append(section)
        self.sections += self.tables
        self.paragraphs, self.tables = [], []
        return self.sections

    def _section(self) -> Section:
        section = Section(str(self.outline), page=self.paragraphs[0][0][0])
        texts, length, last_page = [], 0, section.page
        for placed in self.paragraphs:
            lines = [line for _, line in placed]
            for number, (page, _) in enumerate(placed):
                if page != last_page:
                    section.page_turns.append((length + len(self.layout.paragraph(lines[:number])), page))
                    last_page = page
            if text := self.layout.paragraph(lines):
                texts.append(text)
                length += len(text) + 1
        section.text = "\n".join(texts)
        return section

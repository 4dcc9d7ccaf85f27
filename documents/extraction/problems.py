"""Everything that can go wrong in reading a document, and the limits that it is read under."""

from documents.extraction.results import Problem

MAX_BYTES = 500 * 2**20  # atlases and merged supplements reach 100 MB
MAX_PAGES = 2000  # theses and merged supplements reach 300
MAX_SCANNED_PAGES = 30  # recognising a page takes seconds
MAX_SECONDS = 180  # of CPU, so that a busy machine fails no paper
MAX_MEMORY = 2 * 2**30

ANOTHER_PAPER = "another_paper"
MESSAGES = {
    "empty": "The file is empty. Download it again.",
    "too_large": f"The file is larger than {MAX_BYTES // 2**20} MB. Compress it or leave out its supplements.",
    "not_a_pdf": "The file is not a PDF, a JATS article or a figure image. It may be a web page saved by mistake.",
    "encrypted": "The PDF needs a password. Save a copy without one.",
    "truncated": "The file ends too early, so pages or figures may be missing. Download it again.",
    "damaged": "The file is damaged, so some or all of it could not be read: {}.",
    "too_many_pages": f"The PDF has {{}} pages. Only the first {MAX_PAGES} were read.",
    "scanned": "The PDF is a scan. Its text was recognised from the page images and may contain errors.",
    "no_text": "No text could be read from {}. Use a copy that has text.",
    "figures_not_found": "The text cites {}, which could not be found.",
    "images_not_found": "Only the caption was found for {}.",
    "plates_in_doubt": "Legends were matched with unlabelled plates by their order alone, and may be on the wrong ones "
    "(legends: {}, plates: {}). Check them in the PDF.",
    "unreadable_image": "{} could not be read: {}.",
    "timed_out": "Reading was stopped after {} seconds. Print the PDF to a new file and try that.",
    "out_of_memory": "Reading needed too much memory and was stopped. Print the PDF to a new file and try that.",
    "crashed": "The reader crashed on this file. Print the PDF to a new file and try that.",
    ANOTHER_PAPER: "It seems to be another paper, “{}”, so it was not used. Remove the file. If it does belong here, "
    "then attach it again as a supplement.",
    "unreadable_file": "The file could not be opened: {}.",
}

# The file itself was read to its end; these say what it lacks.
NOTICES = frozenset({"scanned", "figures_not_found", "images_not_found", "plates_in_doubt"})


def problem(name: str, *details: object) -> Problem:
    return Problem(name, MESSAGES[name].format(*details))

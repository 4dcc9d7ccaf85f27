"""What a paper is about, as PubMed and PubTator tell it: its species, its genes and its kind."""

import re
from collections import Counter

from documents.models import Paper

# The organisms that databases curate, each with the other names that papers and MeSH give it.
SPECIES = {
    "mouse": ("mice", "murine", "Mus musculus"),
    "human": ("humans", "Homo sapiens", "patient", "patients", "people", "women", "men", "children", "participants"),
    "rat": ("rats", "Rattus norvegicus"),
    "zebrafish": ("Danio rerio", "D. rerio"),
    "fly": ("flies", "Drosophila", "Drosophila melanogaster", "D. melanogaster", "fruit fly", "fruit flies"),
    "worm": ("Caenorhabditis elegans", "C. elegans"),
    "yeast": ("yeasts", "Saccharomyces cerevisiae", "S. cerevisiae", "budding yeast"),
    "fission yeast": ("Schizosaccharomyces", "Schizosaccharomyces pombe", "S. pombe"),
    "frog": ("frogs", "Xenopus", "Xenopus laevis", "Xenopus tropicalis", "X. laevis", "X. tropicalis"),
    "chicken": ("chickens", "chick", "chicks", "Chick Embryo", "Gallus gallus"),
    "Arabidopsis": ("Arabidopsis thaliana", "A. thaliana"),
    "E. coli": ("Escherichia coli",),
    "pig": ("pigs", "porcine", "swine", "Sus scrofa"),
    "cattle": ("bovine", "cow", "cows", "Bos taurus"),
    "dog": ("dogs", "canine"),
}
SPECIES_BY_NAME = {name.lower(): species for species, names in SPECIES.items() for name in (species, *names)}
LAST_WORD_OF = {name: name.rpartition(" ")[2] for name in SPECIES_BY_NAME}
LAST_WORDS = set(LAST_WORD_OF.values())
SUBJECTS = ("species", "genes", "mesh", "keywords", "publication_types")
SAYS_NOTHING = re.compile(r"Journal Article|Research Support|English Abstract", re.IGNORECASE)


def species_of(paper: Paper) -> list[str]:
    """A new paper waits weeks for PubTator and MeSH, so the title and abstract are read for the common ones too."""
    named = [mention for mention, kind in paper.entities if kind == "Species"]
    named += [heading for heading in paper.mesh if heading.partition(",")[0].lower() in SPECIES_BY_NAME]
    named += _species_named(f"{paper.title} {paper.abstract}".lower())
    counts = Counter(SPECIES_BY_NAME.get(name.partition(",")[0].lower(), name) for name in named)
    return _distinct([species for species, _ in counts.most_common()])


def _species_named(text: str) -> list[str]:
    endings = LAST_WORDS.intersection(re.findall(r"[a-z]+", text))
    return [name for name, last in LAST_WORD_OF.items() if last in endings and name in text] if endings else []


def genes_of(paper: Paper) -> list[str]:
    """Those that the title and abstract name most come first."""
    text = f"{paper.title} {paper.abstract}"
    genes = [mention for mention, kind in paper.entities if kind == "Gene"]
    return _distinct(sorted(genes, key=text.count, reverse=True))


def kinds_of(paper: Paper) -> list[str]:
    return _distinct([*paper.publication_types, *["Review"] * paper.is_review])


def telling_kinds(paper: Paper) -> list[str]:
    return [kind for kind in kinds_of(paper) if not SAYS_NOTHING.match(kind)]


def subjects_of(paper: Paper) -> dict[str, list[str]]:
    lists = (species_of(paper), genes_of(paper), paper.mesh, paper.keywords, paper.publication_types)
    return dict(zip(SUBJECTS, lists, strict=True))


def _distinct(names: list[str]) -> list[str]:
    first: dict[str, str] = {}
    for name in names:
        first.setdefault(name.lower(), name)
    return list(first.values())

"""Reading a search as PubMed's users type it."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from django.core.exceptions import ValidationError

from documents.search.spellings import hyphenated_otherwise, in_the_other_number
from documents.search.words import folded, run_together, stems_of, words_in

MAX_WORDS = 2000  # a list of genes may be long
MAX_CONDITIONS = 150  # words joined by OR count as one
DEEPEST_BRACKETS = 10
SHORTEST_PREFIX = 3
KEPT_BY_STEMS = 4  # letters at the start of a word

TEXT = ("title", "authors", "abstract", "captions", "methods", "other_sections", "keywords", "mesh")
PARTS = (*TEXT, "genes", "species", "kinds")
TAGS = {
    name: parts
    for names, parts in {
        ("title", "ti"): ("title",),
        ("abstract", "ab"): ("abstract",),
        ("tiab", "title/abstract"): ("title", "abstract", "keywords"),
        ("captions", "caption"): ("captions",),
        ("methods",): ("methods",),
        ("body",): ("methods", "other_sections"),
        ("author", "authors", "au"): ("authors",),
        ("mesh", "mh", "mesh terms", "majr", "mesh major topic"): ("mesh",),
        ("keyword", "keywords", "kw", "ot"): ("keywords",),
        ("pt", "publication type", "kind"): ("kinds",),
        ("species", "organism"): ("species",),
        ("gene", "genes"): ("genes", "title", "abstract", "captions", "keywords"),  # PubTator may not have it yet
        ("all", "all fields", "tw", "text word"): TEXT,
    }.items()
    for name in names
}
NAMES = {"authors", "keywords", "mesh", "genes", "species", "kinds"}  # the parts that are lists, not running text
TAG = re.compile(r"\[[A-Za-z][A-Za-z\ /]+(?::(?i:no\ ?exp|~\d+))?\](?!\w)")
TOKEN = re.compile(
    rf"""["“”] [^"“”]* ["“”] \*?
    | {TAG.pattern}
    | (?:AND|OR|NOT) (?=[\s("“]|$)
    | - (?=[^\W\d_]|[("“])
    | (?: [^\s()"“”\[]+ | (?<=\w) \( [^\s()"“”]* \) | (?!{TAG.pattern}) \[ )+  # Gt(ROSA)26Sor is a word
    | \S""",
    re.VERBOSE,
)
DASH = re.compile(r"(?<!\S)-(?!\S)")  # between spaces, as in a pasted title, it excludes nothing
TYPED_SUPERSCRIPT = re.compile(
    r"<sup>(.*?)</sup>|<([^<>\s]+)>|\^(?!\{)([^\s^]+)\^?|([ʰ-ʸˡ-ˣᴬ-ᵡᶛ-ᶿ][ʰ-ʸˡ-ˣᴬ-ᵡᶛ-ᶿ¹²³⁰-ⁿ]*)", re.IGNORECASE
)
SUBHEADING = re.compile(r"[a-z]{2}/[A-Za-z]{2}")  # "Mice/genetics", but not "C57BL/6"
OPERATORS = {"AND": "AND", "and": "AND", "OR": "OR", "or": "OR"}  # "not" is too often a word of a title


class UnreadableQuery(ValidationError):
    """The message is for the user."""


@dataclass(frozen=True)
class Term:
    """Words that stand side by side, as the index has them."""

    words: tuple[str, ...]
    parts: tuple[str, ...] = ()  # none for all of the text
    is_prefix: bool = False  # the last word may go on


@dataclass(frozen=True)
class Not:
    of: "Query"


@dataclass(frozen=True)
class AllOf:
    of: tuple["Query", ...]


@dataclass(frozen=True)
class AnyOf:
    of: tuple["Query", ...]


Query = Term | Not | AllOf | AnyOf


def parse(text: str, tag: str = "") -> Query:
    """`tag` holds the terms that have none of their own to a part. Raises UnreadableQuery."""
    tokens = deque(token for token in TOKEN.findall(DASH.sub(" ", text)) if token in '()-"“”*' or words_in(token))
    if not any(map(words_in, tokens)):
        raise UnreadableQuery("There is no word to search for.")
    query = _expression(tokens, depth=0)
    if tokens:
        raise UnreadableQuery("A bracket is closed that was never opened.")
    if sum(len(term.words) for term in terms_in(query, negated=True)) > MAX_WORDS:
        raise UnreadableQuery(f"A search can have {MAX_WORDS:,} words.")
    if _conditions(query) > MAX_CONDITIONS:
        raise UnreadableQuery(f"A search can have {MAX_CONDITIONS} conditions. Words joined by OR count as one.")
    return held_to(query, TAGS[tag]) if tag else query


def any_listed(names: str, tag: str) -> Query:
    """From a pasted list: a column of a sheet, or names parted by commas. Genes may also be parted by spaces."""
    listed = [name for name in re.split(r"[,;\s]" if tag == "gene" else r"[,;\t\n]", names) if words_in(name)]
    if not 0 < len(listed) <= MAX_WORDS:
        raise UnreadableQuery(f"A list must have between 1 and {MAX_WORDS:,} names.")
    return held_to(joined(AnyOf, [_term(name.strip(), is_listed=True) for name in listed]), TAGS[tag])


def joined(kind: type[AllOf] | type[AnyOf], queries: list[Query]) -> Query:
    flat = tuple(dict.fromkeys(one for query in queries for one in (query.of if isinstance(query, kind) else [query])))
    return kind(flat) if len(flat) > 1 else flat[0]


def held_to(query: Query, parts: tuple[str, ...]) -> Query:
    if isinstance(query, Term):
        return replace(query, parts=query.parts or parts)
    if isinstance(query, Not):
        return Not(held_to(query.of, parts))
    return type(query)(tuple(held_to(one, parts) for one in query.of))


def terms_in(query: Query, negated: bool = False) -> Iterator[Term]:
    """Those that are wanted and, if asked, those that are not."""
    if isinstance(query, Term):
        yield query
    elif not isinstance(query, Not):
        yield from (term for one in query.of for term in terms_in(one, negated))
    elif negated:
        yield from terms_in(query.of, negated)


def holds(query: Query, found: set[Term]) -> bool:
    """Whether a text in which just these terms were found matches."""
    if isinstance(query, Term):
        return query in found
    if isinstance(query, Not):
        return not holds(query.of, found)
    return (all if isinstance(query, AllOf) else any)(holds(one, found) for one in query.of)


def _conditions(query: Query) -> int:
    if isinstance(query, Term):
        return 1
    if isinstance(query, Not):
        return _conditions(query.of)
    others = [one for one in query.of if isinstance(query, AllOf) or not isinstance(one, Term)]
    return sum(map(_conditions, others)) + (len(others) < len(query.of))


def _expression(tokens: deque[str], depth: int) -> Query:
    """From left to right, as in PubMed; but words with nothing between them belong together."""
    query = _operand(tokens, depth)
    while tokens and tokens[0] != ")":
        operator = OPERATORS[tokens.popleft()] if tokens[0] in OPERATORS else "AND"
        following = _neighbours(tokens, depth) if operator == "OR" else _operand(tokens, depth)
        query = joined(AnyOf if operator == "OR" else AllOf, [query, following])
        if _conditions(query) > MAX_CONDITIONS:
            tokens.clear()  # `parse` refuses it
    return query


def _neighbours(tokens: deque[str], depth: int) -> Query:
    operands = [_operand(tokens, depth)]
    while tokens and tokens[0] not in (*OPERATORS, "NOT", "-", ")"):
        operands.append(_operand(tokens, depth))
    return joined(AllOf, operands)


def _operand(tokens: deque[str], depth: int, is_one_word: bool = False) -> Query:
    token = tokens.popleft() if tokens else ")"
    if token in (")", "AND", "OR"):
        raise UnreadableQuery("AND, OR and NOT need words beside them, and brackets need words inside them.")
    if token in '"“”':
        raise UnreadableQuery("A quotation mark has no partner.")
    if depth > DEEPEST_BRACKETS:
        raise UnreadableQuery(f"Brackets can be {DEEPEST_BRACKETS} deep.")
    if token in ("NOT", "-"):
        return Not(_neighbours(tokens, depth + 1) if token == "NOT" else _operand(tokens, depth + 1, is_one_word=True))
    if token == "(":
        query = _expression(tokens, depth + 1)
        if not (tokens and tokens.popleft()):
            raise UnreadableQuery("A bracket is opened and never closed.")
        return held_to(query, _tagged_parts(tokens))
    words = [token, *(_words_before_tag(tokens) if _is_word(token) and not is_one_word else ())]
    return _tagged(words, _tagged_parts(tokens))


def _is_word(token: str) -> bool:
    return token not in (*OPERATORS, "NOT") and token[0] not in '()"“”' and token != "-" and not TAG.fullmatch(token)


def _words_before_tag(tokens: deque[str]) -> list[str]:
    """A tag holds all the words that lead up to it, as in limb bud[ti]."""
    count = sum(1 for _ in takewhile(_is_word, tokens))
    is_tagged = count < len(tokens) and TAG.fullmatch(tokens[count])
    return [tokens.popleft() for _ in range(count)] if is_tagged else []


def _tagged_parts(tokens: deque[str]) -> tuple[str, ...]:
    """None if no tag comes next. MeSH headings are never exploded, so ":noexp" changes nothing."""
    if not (tokens and TAG.fullmatch(tokens[0])):
        return ()
    tag = tokens.popleft()
    name, _, option = tag[1:-1].lower().partition(":")
    if name not in TAGS:
        raise UnreadableQuery(f"{tag} is no part of a paper. Try [title], [tiab], [methods], [mesh] or [gene].")
    if option.startswith("~"):
        raise UnreadableQuery(f"Words cannot be searched by their distance. Leave out :{option} and the quotes.")
    return TAGS[name]


def _tagged(words: list[str], parts: tuple[str, ...]) -> Query:
    if parts == TAGS["mesh"] and any(map(SUBHEADING.search, words)):
        raise UnreadableQuery("MeSH subheadings are not stored. Search for the heading without what follows the /.")
    *others, last = map(_term, words)
    query = held_to(joined(AllOf, [*others, last]), parts)
    if others and parts[0] in NAMES:  # clinical trial[pt] is one name, but Shh mouse[species] is not
        return joined(AnyOf, [query, joined(AllOf, [*others, held_to(last, parts)])])
    return query


def _term(typed: str, is_listed: bool = False) -> Query:
    """A list's names are taken as they are spelled: thousands of further phrases would make it slow."""
    text = TYPED_SUPERSCRIPT.sub(lambda found: f"^{{{folded(found[found.lastindex or 0])}}}", typed)
    is_prefix, words = text.rstrip('"“”').endswith("*"), words_in(text)
    if not words:
        raise UnreadableQuery(f"“{typed}” has no word to search for.")
    if re.search(r"\*\w", text) and not re.search(r"\w\*\d", text):  # but HLA-B*27 is a name
        raise UnreadableQuery("A star stands for the end of a word, as in embry*, and cannot open or part one.")
    if is_prefix and len(folded("".join(words))) < SHORTEST_PREFIX:
        raise UnreadableQuery(f"A star needs {SHORTEST_PREFIX} letters before it.")
    spellings = [words, *(run_together(text) if " " not in text else ())]
    if not is_prefix and not is_listed:
        spellings += in_the_other_number(words) + (hyphenated_otherwise(words) if " " not in text else [])
    return joined(AnyOf, [_prefix(one) if is_prefix else Term(tuple(stems_of(one))) for one in spellings])


def _prefix(words: list[str]) -> Query:
    """A phrase is found among stems, and a stem may be shorter than what was typed."""
    *stems, stem = stems_of(words)
    last = Term((words[-1],), is_prefix=True)
    kept = next(opening for end in range(KEPT_BY_STEMS, -1, -1) if stem.startswith(opening := words[-1][:end]))
    return joined(AllOf, [Term((*stems, kept or stem), is_prefix=True), last]) if stems else last

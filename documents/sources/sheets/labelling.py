"""Which column holds a sheet's decisions and what its words mean: as the user says, or as is certain."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from documents.sources.labels import ANSWERS, IRRELEVANT, MAYBE, RELEVANT, UNDECIDED, meaning_of, word_of, yes_includes
from documents.sources.records import UnreadableFile, tidy
from documents.sources.sheets import columns
from documents.sources.sheets.tables import Table

NO_LABEL = "none"
# With more different words than this, a column holds names or remarks.
MAX_LABEL_WORDS = 12
# Beside these, 0 and 1 may mean anything: Abstrackr's 0 is maybe, and surveys count 1 for yes and 2 for no.
OTHER_SCALES = {"-1", "2"}
ABSTRACKR = {"1": RELEVANT, "-1": IRRELEVANT, "0": MAYBE, "x": UNDECIDED, "o": UNDECIDED}  # conflict, and unscreened
HOW_TO_MAP = "Say so on the import's page, or with --relevant, --irrelevant and --maybe"


class Unsettled(UnreadableFile):
    """The user must say more before the sheet can be imported."""


@dataclass(frozen=True)
class Choices:
    """What the user has said about a sheet."""

    label_column: str = ""
    meanings: Mapping[str, str] = field(default_factory=dict)  # by label; if there are any, all others are undecided
    labels_as_stages: bool = False
    date_order: str = ""


def meanings_from(**labels: Iterable[str]) -> dict[str, str]:
    """`Choices.meanings`, from the labels given for each decision. Raises ValueError."""
    meanings: dict[str, str] = {}
    for decision, given in labels.items():
        for word in filter(None, map(word_of, map(tidy, given))):
            if meanings.setdefault(word, decision) != decision:
                raise ValueError(f"“{word}” cannot mean both {meanings[word]} and {decision}.")
    return meanings


@dataclass
class LabelColumn:
    position: int
    heading: str
    counts: Counter[str]  # of each word
    spellings: dict[str, str]
    meanings: dict[str, str]  # of the words whose meaning is known

    @property
    def is_familiar(self) -> bool:
        return any(meaning_of(word) or self.meanings.get(word) for word in self.counts)

    def quoted(self, words: list[str]) -> str:
        return ", ".join(f"“{self.spellings[word][:60]}”" for word in words[:MAX_LABEL_WORDS])

    def mapping(self) -> str:
        """ "Y: irrelevant, 6 rows; N: relevant, 1 row" """
        return "; ".join(
            f"{self.spellings[word][:60] or 'empty'}: {self.meanings.get(word, 'unknown') or 'undecided'}, "
            f"{count:,} row{'s' * (count > 1)}"
            for word, count in self.counts.most_common(MAX_LABEL_WORDS)
        )


def label_columns(table: Table) -> list[LabelColumn]:
    """The columns that could hold decisions, in the usual words or in the team's own."""
    certain = {*table.familiar_label_positions(), _tools_own(table)}
    history = columns.history_columns(table.header, table.fields)
    is_export = "title" in table.fields and "decided_by" not in history and not columns.is_teams_sheet(table.header)

    def has_own_words(position: int) -> bool:
        heading = table.headings[position]
        if position in history.values() or not columns.may_hold_labels(heading, is_export):
            return False
        words = {word_of(cell) for cell in set(table.column(position))} - {""}
        return 0 < len(words) <= MAX_LABEL_WORDS and columns.could_be_words(heading, words)

    return [_label_column(table, at) for at in table.other_positions if at in certain or has_own_words(at)]


def likeliest(table: Table, candidates: list[LabelColumn]) -> list[LabelColumn]:
    """Those that would be used unasked, if there is only one."""
    familiar = table.familiar_label_positions()
    own = [one for one in candidates if one.position == _tools_own(table)]
    return own or [one for one in candidates if one.position in familiar and one.is_familiar]


def settle(table: Table, choices: Choices) -> LabelColumn | None:
    """The label column with the meaning of its words, or None. Raises Unsettled rather than guess."""
    said = {word_of(label): meaning for label, meaning in choices.meanings.items()}
    if choices.label_column:
        position = named_position(table, choices.label_column)
        found = [] if position is None else [_label_column(table, position)]
    else:
        found = _holding(table, set(said) - {""}) if said else likeliest(table, label_columns(table))
    if len(found) > 1:
        raise Unsettled(
            f"More than one column could be the label: {', '.join(f'“{one.heading}”' for one in found)}. "
            f"Choose one, or “{NO_LABEL}”, on the import's page or with --label-column."
        )
    if not found:
        return None
    (column,) = found
    if said:
        column.meanings = {word: said.get(word, UNDECIDED) for word in column.counts}
    elif doubtful := [word for word in column.counts if word in ANSWERS and word not in column.meanings]:
        raise Unsettled(
            f"It is not certain which decision is meant by {column.quoted(doubtful)} under “{column.heading}”. "
            f"{HOW_TO_MAP}; or leave the column out with --label-column {NO_LABEL}."
        )
    return column


def named_position(table: Table, name: str) -> int | None:
    if name in table.headings:  # "Relevant" and "Relevant?" may both be there
        return table.headings.index(name)
    names = [columns.plain(heading) for heading in table.headings]
    return names.index(columns.plain(name)) if columns.plain(name) in names else None


def _holding(table: Table, words: set[str]) -> list[LabelColumn]:
    """The columns with the most of the words that the user has explained."""
    candidates = label_columns(table)
    most = max((len(words & one.counts.keys()) for one in candidates), default=0)
    if not most and (likely := likeliest(table, candidates)):
        held = likely[0].quoted(list(filter(None, likely[0].counts)))
        raise Unsettled(f"No column holds the labels that were given. “{likely[0].heading}” has {held}.")
    found = [one for one in candidates if most and len(words & one.counts.keys()) == most]
    return [one for one in found if one.position == _tools_own(table)] or found


def _label_column(table: Table, position: int) -> LabelColumn:
    counts, spellings = Counter[str](), dict[str, str]()
    for cell, count in Counter(table.column(position)).items():
        counts[word := word_of(tidy(cell))] += count
        spellings.setdefault(word, tidy(cell))
    scale = _tools_scale(table)
    heading = table.heading_at(position)
    # Where there is no header, nothing could turn the usual sense around.
    sense = None if OTHER_SCALES & (counts.keys() - scale.keys()) else yes_includes(heading) if table.header else True
    meanings = {word: meaning for word in counts if (meaning := scale.get(word, meaning_of(word, sense))) is not None}
    return LabelColumn(position, table.headings[position], counts, spellings, meanings)


def _tools_scale(table: Table) -> dict[str, str]:
    names = [columns.plain(heading) for heading in table.header]
    if "consensus" in names and ("internalid" in names or "-1" in table.column(names.index("consensus"))):
        return ABSTRACKR
    return {"-1": UNDECIDED} if any(name.startswith("asreview") for name in names) else {}


def _tools_own(table: Table) -> int | None:
    """The column in which Abstrackr, ASReview or Figtriage has its last word, beside others that look like labels."""
    names = [columns.plain(heading) for heading in table.header]
    if _tools_scale(table):
        own = ["consensus", "asreviewlabel", "included"]
    else:
        own = ["decision"] if {"rank", "score", "decision"} <= set(names) else []
    return next((names.index(name) for name in own if name in names and any(table.column(names.index(name)))), None)

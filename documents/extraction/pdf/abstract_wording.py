"""The words that journals put around and inside abstracts."""

import re

# Letter-spaced headings come out with spaces in them.
HEADING = re.compile(
    r"""(?: A\ ?(?i:b\ ?s\ ?t\ ?r\ ?a\ ?c\ ?t) | a\ ?b\ ?s\ ?t\ ?r\ ?a\ ?c\ ?t$ | S\ ?(?i:u\ ?m\ ?m\ ?a\ ?r\ ?y) )
    (?: \s*[:.|—–-]\s* | \s+(?![a-z]+\ ) | $ )""",
    re.VERBOSE,
)
SECTION = re.compile(
    r"""(?:backgrounds?|introduction|context|importance|rationale|objectives?|aims?|purposes?|(?:study\ )?design
    |settings?|participants|patients?|subjects|interventions?|materials?|method(?:s|ology)?|measurements|main\ \w+
    |key\ (?:results|points)|(?:principal\ )?findings|results?|outcomes?|case\ \w+|discussion|conclusions?
    |interpretation|significance|funding|summary|limitations|diagnos[ie]s|lessons|(?:clinical\ )?trial\ registration
    )\b""",
    re.IGNORECASE | re.VERBOSE,
)
CONCLUSION = re.compile(r"\bC(?i:onclusion)|\bI(?i:nterpretation)")
AFTER_ABSTRACT = re.compile(
    r"""key\ ?words?|k\ e\ y\ ?w|index\ terms|descriptors:|abbreviations\b|©|copyright\b|received:?\ \d
    |(?:please\ )?cite\ this|how\ to\ cite|citation:|doi:|https?://(?:dx\.)?doi
    |(?:author|plain\ language|lay)\ summary|[1I]\W{1,3}(?:introduction|background)""",
    re.IGNORECASE | re.VERBOSE,
)
# Some fonts encode the copyright sign as "&" or "ª".
TRAILER = re.compile(r"(?<!\d) [&ª] 20\d\d .*| (?:©(?! [a-z])|Copyright ©|Key ?words?:).*")
BODY_HEADING = re.compile(r"(?=[A-Z1])(?i:(?:[1I]\W{1,3})?(?:introduction|background|main(?: text)?))\W?$")
ADDRESS_WORD = re.compile(
    r"\b(?:Universi|Department|Institut|School of|College|Hospital|Laborator|Faculty|Cent(?:er|re)\b)|@"
)
SMALL_PRINT = re.compile(
    r"""creative\s?commons|open.access\ article|all\ rights\ reserved|copyright|correspond(?:ence|ing\ author)
    |et\ al\.?\ \(\d{4}\)\ (?-i:[A-Z])|^citation|doi:\ ?10""",
    re.IGNORECASE | re.VERBOSE,
)
# Sentences have these; lists of authors and addresses hardly do.
FUNCTION_WORD = re.compile(r"\b(?:is|are|was|were|we|has|have|that|which|to|with|by|this|these|can|in|the)\b")

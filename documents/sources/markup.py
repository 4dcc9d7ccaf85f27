"""Titles and abstracts without the HTML and JATS that publishers leave in them."""

import html
import re

from lxml import etree

from documents.extraction.superscripts import raised


def _tags(names: str) -> re.Pattern[str]:
    """Only well-known tags are markup: "p<0.05 and n>3" and the allele "Shh<tm1Amc>" are text."""
    return re.compile(rf"""</?(?:jats:)?(?:{names})(?:\s+[\w:-]+=(?:"[^"<]*"|'[^'<]*'|[\w-]+))*\s*/?>""", re.IGNORECASE)


INLINE_TAG = _tags(
    r"[abiu]|it|em|strong|su[bp]|inf|italic|bold|underline|span|font|small|scp?|tt|ovl|(?:styled|named)-content"
    r"|ext-link|xref|uri|inline-formula|math|m(?:i|n|o|row|su[bp]|text)|mml:\w+"
)
BLOCK_TAG = _tags(r"h\d|p|br|div|title|sec|abstract|abstracttext|[ou]l|li|list|list-item")
SUPERSCRIPT = re.compile(r"<(?:jats:)?sup>(.{0,200}?)</(?:jats:)?sup>", re.IGNORECASE)
ENTITY = re.compile(r"&(?:amp;)*(#?\w{1,12};)")  # with its semicolon, or "&parasite" would begin with a pilcrow


def without_markup(text: str) -> str:
    text = ENTITY.sub(lambda found: _character(f"&{found[1]}"), text)
    text = SUPERSCRIPT.sub(lambda found: raised(INLINE_TAG.sub("", found[1])), text)
    return BLOCK_TAG.sub(" ", INLINE_TAG.sub("", text))


def raise_superscripts(record: etree._Element, path: str) -> None:
    """Rewrite the elements at the path, so that their plain text still shows them to be superscripts."""
    for element in reversed(record.findall(path)):
        text = raised("".join(element.itertext()))
        element.clear(keep_tail=True)
        element.text = text


def _character(entity: str) -> str:
    character = html.unescape(entity)
    return entity if len(character) > 2 else character

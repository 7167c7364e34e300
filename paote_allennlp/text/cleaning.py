"""Takes markup and invisible characters out of a text, and remembers where the rest stood."""

import html
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import regex

from paote_allennlp.text.breaks import LINE_END

BREAK = "\n"
"""In clean text, this ends an HTML block. All white space within a line is a plain space."""

# Tags are listed by name, since `</s>` or `<3 it>` in a review is plain text.
_BLOCKS = "br|p|div|li|ul|ol|hr|h[1-6]|table|tr|td|blockquote"
_INLINE = "a|b|i|u|em|strong|span|font|img|input|sup|sub"
_TAG_END = r"(?:\s+[\w-]+\s*=[^<>]{0,2000})?\s*/?(?:>|&gt;)"
_VIDEO = r"\[\[VIDEOID:\w{1,64}\]\]"
_INVISIBLE = r"\p{Default_Ignorable_Code_Point}\p{Cc}\p{Cf}\p{Cs}\u2800\ufffc"
_NOISE = regex.compile(
    rf"(?P<block>(?:<|&lt;)/?(?i:{_BLOCKS}){_TAG_END})"
    r"|(?P<line>\r\n?|[\n\v\f\x85\u2028\u2029])"
    rf"|(?P<space>(?:<|&lt;)/?(?i:{_INLINE}){_TAG_END}|{_VIDEO}|[^\S ])"
    r"|(?P<entity>&(?:amp;)?(?:[a-zA-Z][a-zA-Z0-9]{1,30}|#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6});)"
    rf"|(?P<invisible>[{_INVISIBLE}])"
    r"|(?P<accented>\P{M}[\p{M}--\p{Default_Ignorable_Code_Point}]{1,30})"
    r"|(?P<wide>[\uff10-\uff19\uff21-\uff3a\uff41-\uff5a])"
    r"|(?P<typographic>[\u2018\u2019\u00b4\u201c\u201d\u2026])",
    regex.VERSION1,
)
_ASCII_NOISE = re.compile(r"[<&\[\x00-\x1f\x7f]")
"""In ASCII, all noise begins with one of these. Most reviews have none."""
_PLAIN = str.maketrans(
    {"\u2018": "'", "\u2019": "'", "\u00b4": "'", "\u201c": '"', "\u201d": '"', "\u2026": "..."}
)


class CleanText(NamedTuple):
    text: str
    starts: Sequence[int]
    """These tell where the source of each character begins in the original."""
    ends: Sequence[int]


def clean(original: str) -> CleanText:
    if original.isascii() and not _ASCII_NOISE.search(original):
        return CleanText(original, range(len(original)), range(1, len(original) + 1))
    parts: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    done = 0
    for match in _NOISE.finditer(original):
        start, end = match.span()
        replacement = _replacement(match)
        parts += (original[done:start], replacement)
        starts += [*range(done, start), *[start] * len(replacement)]
        ends += [*range(done + 1, start + 1), *[end] * len(replacement)]
        done = end
    starts += range(done, len(original))
    ends += range(done + 1, len(original) + 1)
    return CleanText("".join(parts) + original[done:], starts, ends)


def _replacement(match: "regex.Match[str]") -> str:
    found = match[0]
    match match.lastgroup:
        case "block":
            return BREAK
        case "line":
            return LINE_END
        case "wide":
            return unicodedata.normalize("NFKC", found)
        case "space":
            return " "
        case "entity":
            meant = html.unescape(found.replace("&amp;", "&", 1) if found.count(";") > 1 else found)
            return found if meant.endswith(";") and len(meant) > 1 else clean(meant).text
        case "accented":
            return unicodedata.normalize("NFC", found)
        case "typographic":
            return found.translate(_PLAIN)
    return ""

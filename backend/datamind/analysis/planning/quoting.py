"""Put in quotes the labels that a question leaves bare, so that they are read like those that it quotes."""

import re

from datamind.analysis.linking.tokens import QUOTED

_VERDICT = r"(?:very )?(?:strong|moderate|weak|negligible)|(?:non-?)?linear|symmetric|(?:right|left)-skewed"
_BOUND = r"[^()\d]{0,40}\d[^()]{0,40}"
_BINS = r"\b(?:bin|bucket|categori[sz]e|classify|group|divide|split)\b.*\b(?:into|as)\b"


def with_quoted_labels(text: str) -> str:
    return re.sub(r"(?:[^.?!\n]|\.(?=\S))+", lambda sentence: _quoted(sentence[0]), text)


def _quoted(sentence: str) -> str:
    """It takes two labels to make a list of them."""
    if QUOTED.search(sentence):
        return sentence
    forms = [
        (rf"\b({_VERDICT})(?= (?:if|when|otherwise)\b)", r'"\1"'),  # strong if r > 0.7, weak otherwise
        (rf"\b({_VERDICT}) \(({_BOUND})\)", r'"\1" if \2'),  # weak (r < 0.3) or strong (above 0.3)
    ]
    if re.search(_BINS, sentence, re.IGNORECASE):
        forms.append((rf"\b([A-Za-z][\w-]{{0,30}})(?= \({_BOUND}\))", r'"\1"'))  # young (under 30) and old (30 or over)
    for pattern, replacement in forms:
        quoted, labels = re.subn(pattern, replacement, sentence)
        if labels > 1:
            return quoted
    return sentence

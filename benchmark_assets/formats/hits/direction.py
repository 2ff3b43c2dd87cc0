"""Which way a score ranks, as far as its name tells."""

import re

from benchmark_assets.formats.hits.columns import score_name
from benchmark_assets.formats.text.tables import plain
from benchmark_assets.study.layout import Layout

STATE_DIRECTION = "Say which way it ranks, with `lower_is_better: true` or `false`"

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# neg_log10_evalue and 1-pvalue rank the other way, and log_evalue is written for both ways.
_TRANSFORMED = re.compile(r"\b(neg|minus|inv|phred|[mn]?log|ln\b|ln[ep]val)")
_OFTEN_LOWER = re.compile(
    r"dist|rmsd?|\b(rank|loss|cost|err(or)?s?|energy|divergence|dissimilarity|perplexity|pae|euclidean|hamming"
    r"|manhattan|mismatch(es)?|expect(ed)?|fdr|[epq] ?val(ue)?|p ?adj|log ?[ep]( ?val)?)\b|^[epq]$"
)


def is_lower_better(layout: Layout) -> bool:
    if layout.lower_is_better is not None:
        return layout.lower_is_better
    return _is_significance(score_name(layout) or "")


def is_name_in_doubt(layout: Layout) -> bool:
    """Whether the study must say how its score ranks."""
    name = score_name(layout) or ""
    if layout.lower_is_better is not None:
        return False
    words = " ".join(_WORD.findall(name)).lower()
    if _is_significance(name):
        return bool(_TRANSFORMED.search(words) or re.match(r"\W*(-|1\W)", name))
    is_negated = re.match(r"-|neg|minus", name.lower())
    return bool(_OFTEN_LOWER.search(words)) and not is_negated


def _is_significance(name: str) -> bool:
    return "evalue" in plain(name) or "pvalue" in plain(name)

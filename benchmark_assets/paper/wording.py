"""Phrases that the tracks' methods share."""

from collections.abc import Iterable, Sequence

from benchmark_assets.errors import listed
from benchmark_assets.paper.citations import cite, work_of
from benchmark_assets.study.search import Search

# A sweep has hundreds, and a table has them all.
MAX_SETTINGS_NAMED = 6


def in_words(items: Iterable[str]) -> str:
    """Such as "a, b and c"."""
    *most, last = items
    return f"{', '.join(most)} and {last}" if most else last


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def tool_in_words(entries: Sequence[Search], versions: Iterable[str | None], settings: Sequence[str]) -> str:
    """A tool's name, citation, version and settings, with the options of those that the platform ran."""
    tool = entries[0].tool
    baselines = [entry.run for entry in entries if isinstance(entry.run, str)]
    works = [work for program in baselines or [tool] if (work := work_of(program))]
    works += ["pyhmmer"] if baselines and "hmmer" in works else []
    known = sorted(set(filter(None, versions)))
    options = {name: " ".join(words) for entry in entries for name, words in (entry.settings or {}).items()}
    named = [f"{name}: {options[name]}" if options.get(name) else name for name in settings]
    facts = [f"version {in_words(known)}" if known else "version not recorded"]
    if named not in ([], ["default"]):
        facts.append(f"setting{'s' * (len(named) > 1)} {listed(named, MAX_SETTINGS_NAMED)}")
    return " ".join(filter(None, [tool, cite(*dict.fromkeys(works)), f"({'; '.join(facts)})"]))

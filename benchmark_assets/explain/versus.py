"""One tool against another: the question, who answers it, and the answer as text and as JSON."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from benchmark_assets.errors import listed
from benchmark_assets.explain.entrants import Entrant
from benchmark_assets.explain.explanation import Displayed, Row, Section
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.study.search import DEFAULT_SETTING
from benchmark_assets.text_table import shown, text_table

if TYPE_CHECKING:
    from benchmark_assets.statistics.paired import Difference


@dataclass(frozen=True)
class Matchup:
    a: str  # TOOL or TOOL:SETTING.
    b: str
    metric: str
    truth_set: str | None = None
    relative: Sequence[str] = ()
    calls: str | None = None
    stratum: str = "all"
    where: str | None = None
    level: str | None = None
    scope: str | None = None


@dataclass(frozen=True)
class Comparer:
    """Who compares some tools, by some metrics."""

    metrics: Sequence[str]  # The first is the default.
    tools: Collection[str]
    options: Collection[str]  # The fields of a matchup that it reads, beyond the tools and the metric.
    # Takes A's results and B's, which are the same object without `--before`. If they are not, it must refuse
    # folders whose truth differs.
    compare: Callable[[Snapshot, Snapshot, Matchup], Comparison]


@dataclass(frozen=True, repr=False)
class Comparison(Displayed):
    """Two tools' scores, their difference with its paired 95% interval, and what lies behind it."""

    a: Entrant
    b: Entrant
    question: Mapping[str, Any]  # The metric, the truth set and so on, with the defaults filled in.
    metric_title: str  # As it stands in a sentence: "Fmax".
    subject: str  # What was scored, to follow "On": "the pfam annotations (projected calls)".
    relatives: Mapping[str | None, Difference]  # The one key is None where there are no relatives.
    mean: Difference
    sections: Sequence[Section] = ()
    notes: Sequence[str] = ()
    sizes: Mapping[str | None, int] = field(default_factory=dict)  # How many things are scored on each relative.
    is_before: bool = False  # B is from an earlier folder.

    @property
    def names(self) -> tuple[str, str]:
        """As a sentence has them."""
        a, b = (
            one.tool if one.setting == DEFAULT_SETTING and one.best_of == 1 else _with_setting(one)
            for one in (self.a, self.b)
        )
        return a, f"the earlier {b}" if self.is_before else b

    @property
    def verdict(self) -> str:
        """What the interval allows to be said of A: higher, lower, indistinguishable or unknown."""
        if self.mean.ci_low is None or self.mean.ci_high is None:
            return "unknown"
        return "higher" if self.mean.ci_low > 0 else "lower" if self.mean.ci_high < 0 else "indistinguishable"

    @property
    def sentence(self) -> str:
        """The result, as a paper could quote it."""
        (a, b), mean, relatives = self.names, self.mean, [name for name in self.relatives if name]
        against = f", against {relatives[0]}" if relatives else ""
        start = f"On {self.subject}{f', averaged over {len(relatives)} relatives' if relatives[1:] else against}"
        scores = f"{digits(mean.a)} against {digits(mean.b)}"
        numbers = f"{scores}; difference {signed(mean.difference)}, paired 95% interval {_interval(mean)}"
        if self.verdict == "unknown":
            claim = f"the sample is too small to say whether {a} and {b} differ in {self.metric_title} ({scores})"
        elif self.verdict == "indistinguishable":
            claim = f"{a} could not be told from {b} by {self.metric_title} ({numbers})"
        else:
            claim = f"{a} had a {self.verdict} {self.metric_title} than {b} ({numbers})"
        picked = [f"{name} the best of {one.best_of} settings" for name, one in self._sides() if one.best_of > 1]
        return f"{start}, {claim}{f', with {_and(picked)} on the same data' if picked else ''}."

    @property
    def caveats(self) -> list[str]:
        lines = []
        for name, one in self._sides():
            if one.best_of > 1:
                lines.append(
                    f"{name} has the best mean {self.metric_title} on `all` of {one.best_of} settings. "
                    "The interval does not allow for that choice."
                )
            if one.passed_over:
                lines.append(
                    f"Not run on all these relatives, so not considered: {one.tool} {listed(one.passed_over)}."
                )
        return [*dict.fromkeys(lines), *self.notes]

    def to_dict(self) -> Row:
        """What `versus --json` prints."""
        return {
            "a": {"tool": self.a.tool, "setting": self.a.setting},
            "b": {"tool": self.b.tool, "setting": self.b.setting},
            **self.question,
            "relatives": [{"relative": name, **_numbers(each)} for name, each in self.relatives.items()],
            "mean": _numbers(self.mean),
            **{section.name: section.rows for section in self.sections},
            "notes": [*self.caveats, *self._missing_intervals()],
            "verdict": self.verdict,
            "sentence": self.sentence,
        }

    def score_rows(self) -> list[Row]:
        """The table of scores, as it is printed."""
        lines = [*self.relatives.items(), *([("mean", self.mean)] if len(self.relatives) > 1 else [])]
        return [
            ({"relative": name} if name else {})
            | ({"n": f"{self.sizes[name]:,}" if each is not self.mean else ""} if self.sizes else {})
            | {"A": digits(each.a), "B": digits(each.b), "A - B": signed(each.difference)}
            | {"95% interval": each.note or _interval(each)}
            for name, each in lines
        ]

    def __str__(self) -> str:
        head = [f"A = {_with_setting(self.a)}", f"B = {_with_setting(self.b)}{', from --before' * self.is_before}"]
        scores = f"{self.metric_title} on {shown(self.subject)}\n{text_table(self.score_rows())}"
        sections = [str(section) for section in self.sections if section.rows]
        return "\n\n".join(["\n".join(map(shown, [*head, *self.caveats])), scores, *sections, shown(self.sentence)])

    def _sides(self) -> list[tuple[str, Entrant]]:
        return list(zip(self.names, (self.a, self.b), strict=True))

    def _missing_intervals(self) -> list[str]:
        lines = [*((name, each) for name, each in self.relatives.items() if name), ("mean", self.mean)]
        return [f"{name}: {each.note}" for name, each in lines if each.note]


def _with_setting(entrant: Entrant) -> str:
    return f"{entrant.tool} ({entrant.setting})" if entrant.setting else entrant.tool


def _numbers(difference: Difference) -> Row:
    return {name: value for name, value in vars(difference).items() if name != "note"}


def digits(value: float) -> str:
    # An end that just clears 0 must not be shown as 0.
    return f"{value:.3f}" if abs(value) >= 0.0005 or not value else f"{value:.1g}"


def signed(value: float) -> str:
    return "+" * (value > 0) + digits(value)


def _interval(difference: Difference) -> str:
    return " to ".join(signed(end) for end in (difference.ci_low, difference.ci_high) if end is not None)


def _and(parts: Sequence[str]) -> str:
    return " and ".join(dict.fromkeys(parts))

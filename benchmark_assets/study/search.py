"""One entry of a study's `searches`."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Discriminator, Field, Tag, model_validator

from benchmark_assets.study.layout import Layout
from benchmark_assets.study.section import Name, Paths, as_list

DEFAULT_SETTING = "default"
# The programs that the platform knows how to run, and the format that each writes.
BASELINE_FORMATS = {
    "phmmer": "phmmer",
    "jackhmmer": "jackhmmer",
    "hmmscan": "hmmscan",
    "blastp": "blast",
    "mmseqs2": "blast",
    "diamond": "blast",
}


def _word(given: Any) -> Any:
    """YAML takes a bare {queries} for a mapping, and a bare ~ or null for nothing."""
    if given is None or isinstance(given, dict):
        raise ValueError('put quotes around this word, as in "{queries}"')
    return given


def _baseline(name: Any) -> Any:
    if not (isinstance(name, str) and name in BASELINE_FORMATS):
        raise ValueError(
            f'give a command as a list of words, such as [python, mine.py, "{{queries}}", "{{targets}}"], '
            f"or one of {', '.join(BASELINE_FORMATS)}"
        )
    return name


Words = list[Annotated[str, BeforeValidator(_word)]]
Run = Annotated[
    Annotated[str, BeforeValidator(_baseline), Tag("")] | Annotated[Words, Field(min_length=1), Tag(" ")],
    Discriminator(lambda value: " " if isinstance(value, list) else ""),
]


class Search(Layout):
    """One entry of `searches`: a tool's files, or a baseline or command that the platform runs."""

    tool: Name
    version: str | None = None
    path: Paths | None = None
    setting: Name | None = None
    relative: Name | None = None
    dedup: bool = True
    cutoff: float | None = None
    run: Run | None = None
    settings: dict[Name, Words] | None = None
    cores: Annotated[int, Field(ge=1, le=9999)] | None = None
    depends_on: Annotated[list[Annotated[str, Field(min_length=1)]], BeforeValidator(as_list)] = []
    hmms: Paths | None = None

    @model_validator(mode="before")
    @classmethod
    def _format_of_baseline(cls, given: Any) -> Any:
        if isinstance(given, dict) and isinstance(run := given.get("run"), str):
            return {"format": BASELINE_FORMATS.get(run, "blast"), **given}
        return given

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        captured = [key for key in ("setting", "relative") if any(f"{{{key}}}" in str(p) for p in self.path or ())]
        names_targets = any("{targets}" in word for words in self.commands.values() for word in words)
        is_tabular, scores = self.hit_format.is_tabular, self.hit_format.scores
        is_baseline = isinstance(self.run, str)
        for is_wrong, problem in (
            (
                bool(self.path) == bool(self.run),
                "give either `path`, for a tool's output, or `run`, for a baseline or a command",
            ),
            (self.settings and not self.run, "`settings` goes with `run`; for files, use {setting} in `path`"),
            (self.settings and self.setting, "give `setting` or `settings`, not both"),
            (self.cores and not self.run, "`cores` goes with `run`; the cost of files comes from `compute`"),
            (self.chunks and self.run, "`chunks` goes with `path`"),
            (self.depends_on and not self.is_command, "`depends_on` goes with a command under `run`"),
            (
                any(getattr(self, key) for key in captured),
                "give `setting` and `relative` either as keys or in `path`, not in both ways",
            ),
            (
                is_baseline and self.format != BASELINE_FORMATS[str(self.run)],
                f"`run: {self.run}` writes its own format: remove `format`",
            ),
            (
                self.lower_is_better and (is_baseline or not (is_tabular or self.format == "interproscan")),
                "the score of this format has a known direction: remove `lower_is_better`",
            ),
            (bool(self.hmms) != (self.run == "hmmscan"), "`run: hmmscan` and `hmms: FILE` go together"),
            (self.is_direct and self.relative, f"a tool of format {self.format} has no relative"),
            (self.is_direct and names_targets, f"a tool of format {self.format} has no relative, so no {{targets}}"),
            (
                (is_baseline or not is_tabular) and (self.columns or self.zero_based),
                "`columns` and `zero_based` go with your own tool's output, of format blast, table, pairs or calls",
            ),
            (
                self.score and not is_tabular and self.score not in scores,
                f"the `score` of format {self.format} is {' or '.join(scores)}",
            ),
            (
                self.columns and isinstance(self.columns, list) != (self.format == "blast"),
                "`columns` is a list for format blast, and a mapping from our names to the file's for a table",
            ),
        ):
            if is_wrong:
                raise ValueError(problem)
        return self

    @property
    def is_direct(self) -> bool:
        """Whether the tool names families itself, without a relative."""
        return self.hit_format.is_direct

    @property
    def is_command(self) -> bool:
        """Whether `run` is the user's own command, and not the name of a baseline."""
        return isinstance(self.run, list)

    @property
    def options(self) -> dict[str, list[str]]:
        """For a search that is run here: the words that each setting adds."""
        return self.settings or {self.setting or DEFAULT_SETTING: []}

    @property
    def commands(self) -> dict[str, list[str]]:
        """For the user's own command: all the words of each setting."""
        if not isinstance(self.run, list):
            return {}
        return {setting: [*self.run, *words] for setting, words in self.options.items()}

    @property
    def layout(self) -> Layout:
        """A search that the platform ran is complete."""
        given = self.model_dump(include=set(Layout.model_fields))
        return Layout.model_validate(given | {"complete": self.complete or bool(self.run)})

"""The record of the searches that the platform runs itself."""

from benchmark_assets.engine.table import Int32, Table, column
from benchmark_assets.store.records import Facts

STAGES = ("search", "build")


class BaselineRuns(Table):
    """One row per baseline search, database build and run of a user's command, all measured by the platform."""

    track: str = column("The track that it belongs to.")
    tool: str = column("The tool's name in the study.")
    setting: str = column("The search's setting. Null for a build, which serves all settings.", nullable=True)
    relative: str = column("The relative that was searched. Null for a direct tool, and for SCOP.", nullable=True)
    stage: str = column("A search, or the build of its database.", isin=STAGES)
    version: str = column("A baseline's version. Null for a user's command.", nullable=True)
    command: str = column("The program and its arguments.")
    cpus: Int32 = column("Cores reserved.", ge=1)
    realtime_s: float = column("Wall time, in seconds.", ge=0)
    peak_rss_bytes: int = column("Peak resident memory, with its children's, if measurable.", ge=0, nullable=True)
    hardware: str = column("The processor that it ran on.")
    file: str = column("The measurement's file, beside the program's output, as the output folder sees it.")


class EntryFacts(Facts, frozen=True):
    entry: str  # Its place among the study's searches.


class OutputFacts(Facts, frozen=True):
    """Of a search that succeeded."""

    hits: str  # As the output folder sees it.
    sha256: str
    version: str | None

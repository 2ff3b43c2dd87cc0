"""The record of the searches that the platform runs itself."""

from benchmark_assets.engine.table import Int32, Table, column

STAGES = ("search", "build")


class BaselineRuns(Table):
    """One row per search, and per database build, that the platform ran and measured itself."""

    tool: str = column("The tool's name in the study.")
    setting: str = column("The search's setting. Null for a build, which serves all settings.", nullable=True)
    relative: str = column("The relative that was searched. Null for hmmscan.", nullable=True)
    stage: str = column("A search, or the build of its database.", isin=STAGES)
    version: str = column("The program's version.")
    command: str = column("The program and its arguments.")
    cpus: Int32 = column("Cores reserved.", ge=1)
    realtime_s: float = column("Wall time, in seconds.", ge=0)
    peak_rss_bytes: int = column("Peak resident memory of this task alone, if measurable.", ge=0, nullable=True)
    hardware: str = column("The processor that it ran on.")
    file: str = column("The measurement's file, beside the program's output, as the output folder sees it.")

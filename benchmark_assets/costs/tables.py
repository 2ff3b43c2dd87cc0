"""The tables of compute cost, from the rows of traces to each tool's total."""

from benchmark_assets.engine.table import Int32, Table, column
from benchmark_assets.formats.nextflow.statuses import STATUSES
from benchmark_assets.searches.baselines.tables import STAGES


class Measured(Table):
    name: str = column("The task's name, `process (tag)`, or a baseline's command.")
    hash: str = column("Nextflow's short hash of the task.", nullable=True)
    status: str = column("How it ended.", isin=STATUSES)
    cpus: Int32 = column("Cores reserved.", ge=1, nullable=True)
    gpus: float = column("GPUs reserved.", ge=0, nullable=True)
    realtime_s: float = column("Wall time, in seconds, without queueing.", ge=0, nullable=True)
    peak_rss_bytes: int = column("Peak resident memory.", ge=1, nullable=True)
    hardware: str = column("What it ran on.", nullable=True)
    file: str = column("The trace, report or baseline's record that has it.")
    line: int = column("Its line in that file.", ge=1)


class Tasks(Measured):
    """One row per task record of a Nextflow trace or execution report, as it was read."""

    submit_ms: int = column("When it was submitted, in milliseconds since 1970.", nullable=True)
    is_local_time: bool = column("Whether that was written as a date, in an unknown time zone.")
    is_from_report: bool = column("Whether the file is an HTML report.")


class Executions(Measured):
    """One row per time that a task or a baseline really ran, however many traces repeat it."""

    track: str = column("The track of its tool.", nullable=True)
    tool: str = column("The tool that its rule gives. Null when no rule matches.", nullable=True)
    setting: str = column("The tool's setting. Null for a build that serves all settings.", nullable=True)
    relative: str = column("The relative that its rule gives.", nullable=True)
    stage: str = column("A search, or the build of a database.", isin=STAGES, nullable=True)
    rule: Int32 = column("The first rule of `compute.tasks` that matches, from 0.", ge=0, nullable=True)
    n_queries: int = column("The queries that it searched, where its rule says.", ge=1, nullable=True)
    is_counted: bool = column("Whether it went into the result. If not, it is wasted.")
    is_on_decoy: bool = column("Whether its relative is a decoy. It is then no part of any cost.")
    why_wasted: str = column("Its status, or the execution that superseded it.", nullable=True)
    n_records: Int32 = column("The rows of `tasks` that describe it. 0 for a baseline.", ge=0)
    other_records: str = column("The file and line of each of those but the first.", nullable=True)


class OfStage(Table):
    _key = ("track", "tool", "setting", "stage")
    experiment: str = column("The study's name.")
    track: str = column("The track that the tool was scored in: proteins, homology or clusters.")
    tool: str = column("The tool's name in the study.")
    setting: str = column("The tool's setting. Null for a build that serves all settings.", nullable=True)
    stage: str = column("The searches, or the builds of their databases.", isin=STAGES)


class CostBases(OfStage):
    """One row per track, tool, setting and stage: what divides and prices its hours, and any reported figures."""

    n_study_queries: int = column("The track's queries. Null for gene clusters.", ge=0, nullable=True)
    has_foreign_queries: bool = column("Whether its hits name queries outside the study.")
    n_scored_relatives: int = column("Relatives with hits: 0 for a direct tool, null with none.", ge=0, nullable=True)
    usd_per_core_hour: float = column("The price of a core-hour.", ge=0)
    usd_per_gpu_hour: float = column("The price of a GPU-hour.", ge=0)
    refused_traces: str = column("Traces that were refused, and that may hold tasks of it.", nullable=True)
    is_reported: bool = column("Whether `compute.reported` has an entry for it.")
    reported_core_hours: float = column("That entry's core-hours.", ge=0, nullable=True)
    reported_gpu_hours: float = column("Its GPU-hours.", ge=0, nullable=True)
    reported_wall_s: float = column("Its wall time, in seconds.", ge=0, nullable=True)
    reported_peak_rss_bytes: int = column("Its peak memory.", ge=1, nullable=True)
    reported_n_relatives: int = column("The relatives that its figures cover.", ge=1, nullable=True)
    reported_n_queries: int = column("The queries that its figures cover.", ge=1, nullable=True)
    reported_hardware: str = column("Its hardware.", nullable=True)


class Compute(OfStage):
    """One row per track, tool, setting and stage: what it cost. An unknown figure is null, and the note says why."""

    n_tasks: int = column("Counted executions.", ge=0, nullable=True)
    n_relatives: int = column("Relatives that they cover. A direct tool has 0, and divides by 1.", ge=0, nullable=True)
    wall_s: float = column("Their summed wall time, in seconds.", ge=0, nullable=True)
    core_hours: float = column("Their reserved cores times their wall time.", ge=0, nullable=True)
    gpu_hours: float = column("Their reserved GPUs times their wall time.", ge=0, nullable=True)
    wasted_core_hours: float = column("Core-hours of failed, aborted and superseded executions.", ge=0, nullable=True)
    peak_rss_bytes: int = column("The largest peak memory of a counted execution.", ge=1, nullable=True)
    core_hours_per_1000_queries: float = column("For searches: per relative and 1,000 queries.", ge=0, nullable=True)
    gpu_hours_per_1000_queries: float = column("The same, of GPU-hours.", ge=0, nullable=True)
    cost_usd_est: float = column(
        "Those two at the study's prices; for a cluster finder, its whole run. Memory is not priced.",
        ge=0,
        nullable=True,
    )
    source: str = column("Measured, or typed into the study.", isin=("measured", "reported"), nullable=True)
    hardware: str = column("What it ran on.", nullable=True)
    note: str = column("Why a figure is unknown and how to get it, or what it leaves out.", nullable=True)
    memory_note: str = column("Why the peak memory is unknown, and how to get it.", nullable=True)

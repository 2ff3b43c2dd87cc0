"""What a file of hits tells about itself, besides its rows."""

from collections.abc import Generator
from dataclasses import dataclass, field

import pyarrow as pa

UNLESS_COMPLETE = "If the search is whole as it is, say so with `complete: true`"
FINISH_OR_VOUCH = f"Wait for the search to finish, or run it again. {UNLESS_COMPLETE}"


@dataclass
class Remarks:
    is_closed: bool = False  # It ends with the mark that its tool writes last.
    hitless_queries: list[str] = field(default_factory=list)  # It says that these were searched in vain.
    n_unmarked_round_rows: int = 0  # Left out for looking like PSI-BLAST's earlier rounds, which nothing marked.


HitBatches = Generator[pa.Table, None, Remarks]

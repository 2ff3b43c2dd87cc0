"""The lineage of a count of chance pairs: a decoy's, or those of two SCOP folds."""

from benchmark_assets.errors import UsageError
from benchmark_assets.explain.choosing import choose
from benchmark_assets.explain.explanation import Explanation, Row, Section, lineage
from benchmark_assets.explain.question import Explainer, Question
from benchmark_assets.store.snapshot import Snapshot, rows_equal_to
from benchmark_assets.tracks.homology.published import Published

METRIC = "pairs_per_query"
N_SHOWN = 10


def explain_chance(snapshot: Snapshot, question: Question) -> Explanation:
    rows = [row | {"stratum": _stratum(row)} for row in Published(snapshot).chance]
    if not rows:
        raise UsageError("These results count no chance pairs: that takes a decoy, or E-values on SCOP.")
    row = choose(
        rows, {name: getattr(question, name) for name in ("tool", "relative", "setting", "truth_set", "stratum")}
    )
    search = {name: row[name] for name in ("tool", "setting", "relative") if row[name]}
    if row["relative"]:
        table, cutoff, what = "decoys", {name: row[name] for name in ("truth_set", "cutoff")}, "the decoy's pairs"
        n_queries = snapshot.shards("proteins", relative=None)[0].rows
    else:
        table, cutoff, what = "scop_evalues", {"evalue": row["cutoff"]}, "pairs of different folds"
        n_queries = snapshot.manifest("scop_domains").rows
    by_query = rows_equal_to(snapshot.table(f"{table}_by_query", **search), cutoff).select(["query", "n_pairs"])
    queries = by_query.sort_by([("n_pairs", "descending"), ("query", "ascending")]).to_pylist()
    n_pairs, recomputed, formula = sum(query["n_pairs"] for query in queries), None, "There is no cutoff to count at."
    if row["cutoff"] is not None:
        recomputed = n_pairs / n_queries
        passing = "that score at least as well as" if row["truth_set"] else "with an E-value of at most"
        formula = f"{what} {passing} {row['cutoff']:g} / all queries = {n_pairs} / {n_queries} = {recomputed:.6f}"
    return Explanation(
        {"experiment": snapshot.study.name, **search, **cutoff, "metric": METRIC},
        row[METRIC],
        recomputed,
        [formula],
        [Section("queries", "The queries with the most such pairs", queries, n_shown=N_SHOWN)],
        row["note"],
        **lineage(snapshot, snapshot.shards(table, **search)),
    )


def _stratum(row: Row) -> str:
    """How `--stratum` names a row's cutoff."""
    return "all" if row["truth_set"] else f"evalue={row['cutoff']:g}"


EXPLAINER = Explainer((METRIC,), explain_chance, ("setting", "relative", "truth_set", "stratum"))

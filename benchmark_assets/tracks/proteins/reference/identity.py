"""The identity of each query domain to a relative: from the study's table, or aligned here, apart from any tool."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import pyarrow as pa

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Check, Step
from benchmark_assets.engine.task import Params, Task
from benchmark_assets.engine.work import Work
from benchmark_assets.errors import InputError, listed
from benchmark_assets.formats.text.percentages import Key, read_percentages
from benchmark_assets.formats.truth.annotation_tables import LOCATED
from benchmark_assets.inputs.tables import IdentityFiles
from benchmark_assets.store.records import describe
from benchmark_assets.study.model import Study
from benchmark_assets.tracks.proteins.reference.families import clans_of
from benchmark_assets.tracks.proteins.reference.family_names import lookup
from benchmark_assets.tracks.proteins.reference.tables import Annotations, Families, Identity, Proteins

TABLE_FITS = Check(
    "identity_table_fits",
    "Where identity is given, each relative has a table, with a row for each reachable domain and for no other region.",
    is_blocking=False,
)


class Source(Params, frozen=True):
    is_given: bool


def is_needed(study: Study) -> bool:
    return any(not search.is_direct for search in study.searches)


def plan(planner: Planner) -> Iterator[Task[Source]]:
    study = planner.study
    truth_sets = [name for name, truth in study.truth_sets.items() if truth.kind == "domains"]
    for truth_set in truth_sets:
        for relative in study.relatives:
            files = planner.files(IdentityFiles, relative=relative)
            # One table serves every truth set, so a row is a stray only if it fits none of them.
            uses = [
                planner.select(Annotations, truth_set=n, relative=None) for n in (truth_sets if files else [truth_set])
            ]
            uses += [planner.select(Annotations, truth_set=truth_set, relative=relative)]
            uses += [planner.select(Proteins, relative=side) for side in (None, relative)]
            uses += [clans_of(planner, truth_set)] if files else []
            labels = {"truth_set": truth_set, "relative": relative}
            yield Task(labels, uses, files, Source(is_given=bool(study.identity)))


def build(work: Work[Source]) -> pa.Table:
    identities = _given(work) if work.files else _aligned(work)
    if work.params.is_given and not work.files:
        work.warn(TABLE_FITS, 1, f"identity table is missing, so that of {describe(work.labels)} was computed")
    return Identity.from_rows(
        [dict(zip((*Identity.key(), "identity"), (*key, identities[key]), strict=True)) for key in sorted(identities)]
    )


def _given(work: Work[Source]) -> dict[Key, float]:
    queries = work.table(Proteins, ["protein"], relative=None)["protein"].to_pylist()
    rows = read_percentages((file.path for file in work.files), LOCATED, "identity", queries)
    clans = lookup(work.table(Families), "family", "clan")
    given = _by_clan(rows, clans)
    domains = _domains(work, truth_set=work.labels["truth_set"], relative=None)
    families = {family for _, family, _, _ in _domains(work, **work.labels)}
    of_any_set = _by_clan({key: rows[key] for key in rows.keys() & _domains_of_any_set(work)}, clans)
    strays = given.keys() - set(domains) - of_any_set.keys()
    unlisted = [domain for domain in domains if domain[1] in families and domain not in given]
    if unlisted and len(strays) == len(given):
        raise InputError(
            listed(file.name for file in work.files),
            f"no row is an annotation of a query, such as {_described(unlisted[:1])}",
            "Give the truth set's own proteins, families and 1-based positions, or leave `identity` out to compute it",
        )
    where = describe(work.labels)
    work.warn(TABLE_FITS, len(strays), f"identity row(s) for {where} name no annotation: {_described(sorted(strays))}")
    detail = f"domain(s) lack an identity row, so are no_family, though {where} has the family: {_described(unlisted)}"
    work.warn(TABLE_FITS, len(unlisted), detail)
    return {domain: given[domain] for domain in domains if domain in given}


def _by_clan(identities: Mapping[Key, float], clans: Mapping[str, str]) -> dict[Key, float]:
    """Of the rows that become one, the highest stands."""
    ascending = sorted(identities.items(), key=lambda row: row[1])
    return {(protein, clans.get(family, family), *ends): value for (protein, family, *ends), value in ascending}


def _domains_of_any_set(work: Work[Source]) -> set[Key]:
    """Under their own families, and as they are scored."""
    namings = (["protein", family, "start", "end"] for family in ("family", "own_family"))
    return {domain for columns in namings for domain in _tuples(work.table(Annotations, columns, relative=None))}


def _aligned(work: Work[Source]) -> dict[Key, float]:
    from benchmark_assets.tracks.proteins.reference.alignment import closest_identities

    queries, targets = _residues_by_family(work, None), _residues_by_family(work, work.labels["relative"])
    identities: dict[Key, float] = {}
    for family in queries.keys() & targets.keys():
        closest = closest_identities(queries[family].values(), targets[family].values())
        identities |= {domain: closest[residues] for domain, residues in queries[family].items()}
    return identities


def _residues_by_family(work: Work[Source], relative: str | None) -> dict[str, dict[Key, str]]:
    sequences: dict[str, str] = dict(_tuples(work.table(Proteins, ["protein", "sequence"], relative=relative)))
    families: dict[str, dict[Key, str]] = defaultdict(dict)
    for domain in _domains(work, relative=relative):
        protein, family, start, end = domain
        families[family][domain] = sequences[protein][start - 1 : end]
    return families


def _domains(work: Work[Source], **labels: str | None) -> list[Key]:
    return _tuples(work.table(Annotations, Annotations.key(), **labels))


def _tuples(table: pa.Table) -> list[Key]:
    return list(zip(*table.to_pydict().values(), strict=True))


def _described(domains: list[Key]) -> str:
    return listed((f"{protein} {family} {start}-{end}" for protein, family, start, end in domains), 3)


STEP = Step(
    [Asset(Identity, reads=[Annotations, Families, Proteins, IdentityFiles], checks=[TABLE_FITS])],
    "subsets",
    plan,
    build,
    is_needed,
    on_workers=True,
)

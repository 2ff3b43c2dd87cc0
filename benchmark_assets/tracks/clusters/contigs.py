"""Which names mean the same contig, which contigs are in scope, and when a scope cannot be scored."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.errors import InputError, listed

_ALIAS_REMEDY = "If these are the same contigs under other names, give a table of aliases (alias, canonical)"
_NOT_A_NAME = r"(?i)[\s,;]|^>|^(contig|accession|sequence|name)s?(_?(id|name))?$"


def resolve_contigs(
    clusters: pa.Table, predictions: pa.Table, scope: Collection[str] | None, aliases: Mapping[str, str]
) -> pa.Table:
    """The `cluster_contigs` of one result. Without a scope, it is every contig that has a prediction."""
    written = {
        "has_clusters": pc.unique(clusters["contig"]),
        "has_predictions": pc.unique(predictions["contig"]),
        "is_listed": pa.array(scope or (), pa.string()),
    }
    names = pc.unique(pa.concat_arrays(list(written.values()))).sort()
    flags = {flag: pc.is_in(names, values) for flag, values in written.items()}
    canonical = _canonical(names, aliases)
    contigs = pa.array(_unified(pc.coalesce(canonical, names).to_pylist()), pa.string())
    in_scope = contigs.filter(flags["has_predictions" if scope is None else "is_listed"])
    # A RefSeq name is accepted as an alias of itself, or when the truth's own name for it is its alias.
    is_own_alias = pc.is_in(canonical, pa.array(aliases.keys(), pa.string()))
    accepted = contigs.filter(pc.or_(is_own_alias, pc.and_(canonical.is_valid(), flags["has_clusters"])))
    return pa.table(
        {
            "name": names,
            "contig": contigs,
            "is_unaliased_refseq": pc.and_not(pc.starts_with(contigs, "NC_"), pc.is_in(contigs, accepted)),
            "is_in_scope": pc.is_in(contigs, in_scope),
            **flags,
        }
    )


def misses_every_prediction(contigs: pa.Table) -> bool:
    predicted = contigs.filter(contigs["has_predictions"])
    return len(predicted) > 0 and not pc.any(predicted["is_in_scope"]).as_py()


def refuse_unscorable(
    contigs: pa.Table, scope_file: str, prediction_file: str, is_mibig: bool, is_outside_every_scope: bool
) -> None:
    """Refuses what would give a recall of 0 for a reason of naming. With no list, the predictions are `scope_file`."""
    in_scope = _names(contigs, "is_in_scope")
    is_stray = pc.and_not(contigs["is_listed"], pc.or_(contigs["has_clusters"], contigs["has_predictions"]))
    unused = contigs["name"].filter(is_stray)
    if odd := unused.filter(pc.match_substring_regex(unused, _NOT_A_NAME)).to_pylist():
        cause = f"{listed(map(repr, odd), 3)} looks like a title, a header or a row, and is no contig of the inputs"
        raise InputError(
            scope_file, cause, "Give one name a line, with # before other lines and a tab before other text"
        )
    if is_mibig and (refseq := _unaliased_refseq(contigs, contigs["is_in_scope"])):
        raise InputError(
            scope_file,
            f"the scope has RefSeq contigs with no alias ({listed(refseq, 20)}). MIBiG files most clusters under "
            "the GenBank name, so they would be left out",
            "Give each its GenBank name in a table of aliases (alias, canonical), or itself to accept it as it is",
        )
    if is_outside_every_scope:
        predicted = listed(_names(contigs, "has_predictions"))
        cause = f"no prediction lies in any scope: they are on {predicted}, and {scope_file} has {listed(in_scope)}"
        raise InputError(prediction_file, cause, _ALIAS_REMEDY)
    if not in_scope:
        cause = "there is no prediction to infer a scope from, so no cluster is in scope"
        raise InputError(prediction_file, cause, "List the contigs that the tool was run on")
    if not pc.any(pc.and_(contigs["is_in_scope"], contigs["has_clusters"])).as_py():
        known = listed(_names(contigs, "has_clusters"))
        cause = f"no known cluster is in scope: the scope has {listed(in_scope)}, and the clusters are on {known}"
        raise InputError(scope_file, "; ".join([cause, *_near_misses(contigs)[:3]]), _ALIAS_REMEDY)


def naming_warnings(contigs: pa.Table, is_mibig: bool) -> list[str]:
    """Names that are kept apart, but may be meant as one contig."""
    warnings = _near_misses(contigs)
    is_outside = pc.and_not(contigs["has_predictions"], contigs["is_in_scope"])
    if is_mibig and (refseq := _unaliased_refseq(contigs, is_outside)):
        warnings.append(f"predictions on {listed(refseq)} have no alias, so no GenBank name in scope has them")
    return warnings


def _near_misses(contigs: pa.Table) -> list[str]:
    accessions = pc.utf8_upper(pc.replace_substring_regex(contigs["contig"], r"\.\d+$", ""))
    groups = contigs.append_column("accession", accessions).group_by("accession", use_threads=False)
    counts = groups.aggregate([("contig", "distinct"), ("is_in_scope", "any")])
    is_near = pc.and_(pc.greater(pc.list_value_length(counts["contig_distinct"]), 1), counts["is_in_scope_any"])
    near = sorted(map(sorted, counts["contig_distinct"].filter(is_near).to_pylist()))
    return [f"{listed(names)} differ only in version or case, and count as different contigs" for names in near]


def _names(contigs: pa.Table, flag: str) -> list[str]:
    names: list[str] = contigs["name"].filter(contigs[flag]).to_pylist()
    return names


def _unaliased_refseq(contigs: pa.Table, is_wanted: pa.Array) -> list[str]:
    return sorted(set(contigs["contig"].filter(pc.and_(contigs["is_unaliased_refseq"], is_wanted)).to_pylist()))


def _canonical(names: pa.Array, aliases: Mapping[str, str]) -> pa.Array:
    """What each name is an alias of, or null. An alias also covers the names that equal it."""
    if not aliases:
        return pa.nulls(len(names), pa.string())
    written = names.to_pylist()
    unified = dict(zip([*written, *aliases], _unified([*written, *aliases]), strict=True))
    by_contig = {unified[alias]: aliases[alias] for alias in sorted(aliases)}
    return pa.array([aliases.get(name) or by_contig.get(unified[name]) for name in written], pa.string())


def _unified(names: Iterable[str]) -> list[str]:
    """Without `NZ_`, and with a version where the name has none and the others have exactly one."""
    bare = [name.removeprefix("NZ_") for name in names]
    parts = {name: name.rpartition(".") for name in bare}
    unversioned = {name for name, (accession, _, version) in parts.items() if not (accession and version.isdecimal())}
    versions = defaultdict(list)
    for name, (accession, _, _) in parts.items():
        if accession in unversioned and name not in unversioned:
            versions[accession].append(name)
    only = {accession: found[0] for accession, found in versions.items() if len(found) == 1}
    return [only.get(name, name) for name in bare]

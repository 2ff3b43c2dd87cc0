-- One row per distinct call: a hit's query interval, labelled with a family of which it covers half a domain.
with domains as (
    select
        target,
        family,
        start,
        "end",
        ("end" - start + 2) // 2 as half
    from target_annotations
),

labelled_hits as (
    select
        hits.query,
        domains.family,
        hits.qstart,
        hits.qend,
        hits.score,
        hits.target,
        hits.tstart,
        hits.tend,
        hits.file,
        hits.line
    from hits
    -- The overlap is at least `half`. As three comparisons, the join settles it without computing the overlap.
    inner join domains
        on hits.target = domains.target
            and hits.tend >= domains.start + domains.half - 1
            and hits.tstart <= domains."end" - domains.half + 1
            and hits.tend - hits.tstart + 1 >= domains.half

    union all

    -- A direct tool names the family itself.
    select
        query,
        family,
        qstart,
        qend,
        score,
        target,
        tstart,
        tend,
        file,
        line
    from hits
    where $relative is null
),

calls as (
    select
        query,
        family,
        qstart,
        qend,
        max(score * $direction) as merit,
        arg_max(
            struct_pack(target := target, tstart := tstart, tend := tend, file := file, line := line),
            score * $direction
        ) as best_hit
    from labelled_hits
    group by query, family, qstart, qend
)

select
    query as protein,
    family,
    qstart as start,
    qend as "end",
    merit * $direction as score,
    struct_extract(best_hit, 'target') as target,
    struct_extract(best_hit, 'tstart') as tstart,
    struct_extract(best_hit, 'tend') as tend,
    struct_extract(best_hit, 'file') as file,
    struct_extract(best_hit, 'line') as line
from calls

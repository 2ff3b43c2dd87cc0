-- One row per distinct call: a hit's query interval, labelled with a family of which it covers half a domain.
with labelled_hits as (
    select
        hits.query,
        target_annotations.family,
        hits.qstart,
        hits.qend,
        hits.score,
        hits.target,
        hits.tstart,
        hits.tend,
        hits.file,
        hits.line
    from hits
    inner join target_annotations on hits.target = target_annotations.target
    where 2 * (least(hits.tend, target_annotations."end") - greatest(hits.tstart, target_annotations.start) + 1)
        > target_annotations."end" - target_annotations.start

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
        -- A hit over two copies of a family is still one hit.
        count(distinct (line, file)) as n_hits,
        min(
            struct_pack(
                demerit := score * -$direction,
                target := target,
                tstart := tstart,
                tend := tend,
                file := file,
                line := line
            )
        ) as best_hit
    from labelled_hits
    group by query, family, qstart, qend
)

select
    query as protein,
    family,
    qstart as start,
    qend as "end",
    struct_extract(best_hit, 'demerit') * -$direction as score,
    n_hits,
    struct_extract(best_hit, 'target') as target,
    struct_extract(best_hit, 'tstart') as tstart,
    struct_extract(best_hit, 'tend') as tend,
    struct_extract(best_hit, 'file') as file,
    struct_extract(best_hit, 'line') as line
from calls

-- One row per distinct call: a hit's query interval, labelled with a family of which it covers half a domain.
with domains as (
    -- Covering half is three comparisons, which a join settles without computing any overlap.
    select
        target,
        family,
        ("end" - start + 2) // 2 as shortest,
        start + ("end" - start) // 2 as earliest_end,
        "end" - ("end" - start) // 2 as latest_start
    from target_annotations
),

families as (
    select
        target,
        family,
        min(shortest) as shortest,
        min(earliest_end) as earliest_end,
        max(latest_start) as latest_start
    from domains
    group by target, family
),

labelled_hits as (
    select
        hits.setting,
        hits.query,
        families.family,
        hits.qstart,
        hits.qend,
        hits.score,
        hits.target,
        hits.tstart,
        hits.tend,
        hits.file,
        hits.line
    from hits
    -- Families first and then their copies, because a hit over two copies is still one hit.
    inner join families
        on hits.target = families.target
            and hits.tend >= families.earliest_end
            and hits.tstart <= families.latest_start
            and hits.tend - hits.tstart + 1 >= families.shortest
    semi join domains
        on hits.target = domains.target
            and families.family = domains.family
            and hits.tend >= domains.earliest_end
            and hits.tstart <= domains.latest_start
            and hits.tend - hits.tstart + 1 >= domains.shortest

    union all

    -- A direct tool names the family itself.
    select
        setting,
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
    where $is_direct
),

calls as (
    select
        setting,
        query,
        family,
        qstart,
        qend,
        max(score) as score,
        count(*) as n_hits,
        min(
            struct_pack(
                demerit := -score,
                target := target,
                tstart := tstart,
                tend := tend,
                file := file,
                line := line
            )
        ) as best_hit
    from labelled_hits
    group by setting, query, family, qstart, qend
)

select
    setting,
    query as protein,
    family,
    qstart as start,
    qend as "end",
    score,
    n_hits,
    struct_extract(best_hit, 'target') as target,
    struct_extract(best_hit, 'tstart') as tstart,
    struct_extract(best_hit, 'tend') as tend,
    struct_extract(best_hit, 'file') as file,
    struct_extract(best_hit, 'line') as line
from calls

-- One row per hit and annotation of its target that the hit carries to the query: the whole annotation, in register.
with overlapping as (
    select
        hits.setting,
        hits.query,
        hits.qstart,
        hits.score,
        hits.target,
        hits.tstart,
        hits.tend,
        hits.file,
        hits.line,
        domains.family,
        domains.start as annotation_start,
        domains."end" as annotation_end,
        greatest(domains.start, hits.tstart) as first_covered,
        least(domains."end", hits.tend) as last_covered,
        cast(hits.qend - hits.qstart + 1 as bigint) as on_query,
        hits.tend - hits.tstart + 1 as on_target
    from hits
    inner join target_annotations as domains
        on hits.target = domains.target and hits.tend >= domains.start and hits.tstart <= domains."end"
),

carried as (
    select
        *,
        qstart + (first_covered - tstart) * on_query // on_target - (first_covered - annotation_start) as start,
        qstart + ((last_covered - tstart + 1) * on_query - 1) // on_target + (annotation_end - last_covered) as "end",
        -- Gaps move a single residue by about the difference of the two lengths.
        if(annotation_start = annotation_end, abs(on_query - on_target), 0) as slack
    from overlapping
    where 2 * (last_covered - first_covered + 1) >= least(annotation_end - annotation_start + 1, on_target)
)

select
    carried.setting,
    carried.query as protein,
    carried.family,
    cast(greatest(carried.start - carried.slack, 1) as integer) as start,
    cast(least(carried."end" + carried.slack, query_lengths.length) as integer) as "end",
    carried.score,
    carried.target,
    carried.tstart,
    carried.tend,
    carried.file,
    carried.line,
    carried.annotation_start,
    carried.annotation_end
from carried
inner join query_lengths on carried.query = query_lengths.query

union all

-- A direct tool names the family itself.
select
    setting,
    query as protein,
    family,
    qstart as start,
    qend as "end",
    score,
    target,
    tstart,
    tend,
    file,
    line,
    null as annotation_start,
    null as annotation_end
from hits
where $is_direct

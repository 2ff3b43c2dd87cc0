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
        hits.score * $direction as merit,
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
        score * $direction as merit,
        target,
        tstart,
        tend,
        file,
        line
    from hits
    where $relative is null
)

-- Among equally good hits, every arg_max takes the one that it meets first.
select
    query as protein,
    family,
    qstart as start,
    qend as "end",
    max(merit) * $direction as score,
    arg_max(target, merit) as target,
    arg_max(tstart, merit) as tstart,
    arg_max(tend, merit) as tend,
    arg_max(file, merit) as file,
    arg_max(line, merit) as line
from labelled_hits
group by query, family, qstart, qend

-- The stored hits that are not within their query and their target.
with queries as (
    select
        protein,
        length
    from proteins
    where relative is null
),

targets as (
    select
        protein,
        length
    from proteins
    where relative is not null
)

select
    hits.query,
    hits.target,
    hits.line
from hits
left join queries on hits.query = queries.protein
left join targets on hits.target = targets.protein
where hits.qend not between hits.qstart and coalesce(queries.length, 0)
    or hits.tend not between hits.tstart and coalesce(targets.length, 0)

-- The projected calls that are not within their query.
select
    projected_calls.protein,
    projected_calls.family,
    projected_calls.start,
    projected_calls."end"
from projected_calls
left join query_lengths on projected_calls.protein = query_lengths.query
where projected_calls."end" not between projected_calls.start and coalesce(query_lengths.length, 0)

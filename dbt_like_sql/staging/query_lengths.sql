-- One row per query, with its length.
select
    protein as query,
    length
from proteins
where relative is null

-- One row when the executions stand for more or fewer task records than were read.
with counts as (
    select
        (select count(*) from tasks) as n_read,
        (select coalesce(sum(executions.n_records), 0) from executions) as n_held
)

select
    n_read,
    n_held
from counts
where n_read != n_held

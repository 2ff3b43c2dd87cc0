-- One row per truth row that is dropped because it does not fit its protein.
select
    protein,
    misfit,
    file,
    line
from placed_truth_rows
where misfit is not null
order by file, line

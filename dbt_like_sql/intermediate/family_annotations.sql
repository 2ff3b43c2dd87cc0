-- One row per distinct true annotation that fits its protein, under its own family.
select
    protein,
    family,
    start,
    "end",
    min(file) as file,
    arg_min(line, (file, line)) as line
from placed_truth_rows
where misfit is null
group by protein, family, start, "end"

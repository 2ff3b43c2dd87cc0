-- One row per truth row on this proteome, with the reason why it does not fit its protein, if it does not.
with other_sequences as (
    select distinct truth_rows.protein
    from truth_rows
    inner join proteins on truth_rows.protein = proteins.protein
    -- InterProScan refuses a *, so people put X in its place. That moves no position, and nor does a final stop.
    where truth_rows.md5 != proteins.md5
        and truth_rows.md5 != md5(proteins.sequence || '*')
        and truth_rows.md5 != md5(replace(proteins.sequence, '*', 'X'))
        and truth_rows.md5 != md5(replace(proteins.sequence, '*', 'X') || 'X')
)

select
    truth_rows.protein,
    truth_rows.family,
    truth_rows.start,
    truth_rows."end",
    truth_rows.file,
    truth_rows.line,
    case
        when other_sequences.protein is not null then 'has another sequence in the truth set'
        when truth_rows."end" > proteins.length then 'ends before its annotation does'
    end as misfit
from truth_rows
inner join proteins on truth_rows.protein = proteins.protein
left join other_sequences on truth_rows.protein = other_sequences.protein

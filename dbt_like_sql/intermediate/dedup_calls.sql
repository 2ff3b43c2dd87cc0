-- One row per raw call that no better call of its protein and family overlaps at IoU 0.5 or more.
-- That is so just when their middle thirds meet and neither is over twice the other's length, which a join tests fast.
with calls as (
    select
        setting,
        protein,
        family,
        start,
        "end",
        -score as demerit,
        1 << cast(floor(log2("end" - start + 1)) as integer) as scale
    from raw_calls
),

-- Calls of one scale whose ends fall in the same quarters of it all overlap enough, so only the best can stay.
cells as (
    select
        setting,
        protein,
        family,
        min(struct_pack(demerit := demerit, start := start, stop := "end")) as best
    from calls
    group by setting, protein, family, scale, 4 * cast(start as bigint) // scale, 4 * cast("end" as bigint) // scale
),

cell_winners as (
    select
        setting,
        protein,
        family,
        struct_extract(best, 'start') as start,
        struct_extract(best, 'stop') as "end",
        struct_extract(best, 'demerit') as demerit
    from cells
),

-- Few winners survive each other, and only those need to meet every call.
finalists as (
    select
        own.setting,
        own.protein,
        own.family,
        own.start,
        own."end",
        own.demerit
    from cell_winners as own
    anti join cell_winners as rival
        on own.setting = rival.setting
            and own.protein = rival.protein
            and own.family = rival.family
            and own.demerit > rival.demerit
            and own.start + 2 * own."end" + 1 >= 2 * rival.start + rival."end"
            and 2 * own.start + own."end" <= rival.start + 2 * rival."end" + 1
            and 2 * (own."end" - own.start + 1) > rival."end" - rival.start
            and own."end" - own.start < 2 * (rival."end" - rival.start + 1)
)

select
    own.setting,
    own.protein,
    own.family,
    own.start,
    own."end",
    -own.demerit as score
from finalists as own
anti join calls as rival
    on own.setting = rival.setting
        and own.protein = rival.protein
        and own.family = rival.family
        and own.demerit >= rival.demerit
        and own.start + 2 * own."end" + 1 >= 2 * rival.start + rival."end"
        and 2 * own.start + own."end" <= rival.start + 2 * rival."end" + 1
        and 2 * (own."end" - own.start + 1) > rival."end" - rival.start
        and own."end" - own.start < 2 * (rival."end" - rival.start + 1)
        and (own.demerit > rival.demerit or (own.start, own."end") > (rival.start, rival."end"))

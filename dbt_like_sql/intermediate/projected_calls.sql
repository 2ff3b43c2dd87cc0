-- One row per carried call that the dedup rule keeps (`kept_calls`), with its best hit.
with calls as (
    select
        carried.setting,
        carried.protein,
        carried.family,
        carried.start,
        carried."end",
        max(carried.score) as score,
        -- A hit can carry two copies of a domain to one place.
        count(distinct cast(carried.file as bigint) << 40 | carried.line) as n_hits,
        min(
            struct_pack(
                demerit := -carried.score,
                target := carried.target,
                tstart := carried.tstart,
                tend := carried.tend,
                file := carried.file,
                line := carried.line,
                annotation_start := carried.annotation_start,
                annotation_end := carried.annotation_end
            )
        ) as best_hit
    from carried_annotations as carried
    semi join kept_calls
        on carried.setting = kept_calls.setting
            and carried.protein = kept_calls.protein
            and carried.family = kept_calls.family
            and carried.start = kept_calls.start
            and carried."end" = kept_calls."end"
    group by carried.setting, carried.protein, carried.family, carried.start, carried."end"
)

select
    setting,
    protein,
    family,
    start,
    "end",
    score,
    n_hits,
    struct_extract(best_hit, 'target') as target,
    struct_extract(best_hit, 'tstart') as tstart,
    struct_extract(best_hit, 'tend') as tend,
    struct_extract(best_hit, 'file') as file,
    struct_extract(best_hit, 'line') as line,
    struct_extract(best_hit, 'annotation_start') as annotation_start,
    struct_extract(best_hit, 'annotation_end') as annotation_end
from calls

-- One row per figure of a scope and tool, with what a reader must know before quoting it.
select
    $experiment as experiment,
    scope,
    tool,
    metric,
    value,
    ci_low,
    ci_high,
    nullif(
        concat_ws(
            '; ',
            case when list_contains($lower_bounds, metric) then $lower_bound_note end,
            case when ends_with(metric, '.recall') then $recall_note end,
            'not comparable: ' || $incomparable,
            note
        ),
        ''
    ) as note
from cluster_scores

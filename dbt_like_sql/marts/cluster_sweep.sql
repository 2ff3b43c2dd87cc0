-- One row per distinct score in scope: the detection figures with that score as the threshold.
with recoveries as (
    -- A cluster stays recovered up to the score of its best match.
    select
        max(p_bgc) filter (where is_match) as p_bgc,
        max(p_bgc) filter (where is_reciprocal_match) as reciprocal_p_bgc
    from cluster_matches
    group by cluster_id
),

recovered as (
    select
        p_bgc,
        count(*) as n_clusters
    from recoveries
    group by p_bgc
),

recovered_reciprocally as (
    select
        reciprocal_p_bgc as p_bgc,
        count(*) as n_clusters
    from recoveries
    group by reciprocal_p_bgc
),

predicted as (
    select
        p_bgc,
        count(*) as n_predictions,
        count_if(n_matches > 0) as n_matched
    from judged_predictions
    group by p_bgc
),

counts as (
    select
        predicted.p_bgc as min_p_bgc,
        (select count(*) from judged_clusters) as n_clusters,
        sum(coalesce(recovered.n_clusters, 0)) over (order by predicted.p_bgc desc) as n_recovered,
        sum(coalesce(recovered_reciprocally.n_clusters, 0)) over (order by predicted.p_bgc desc) as n_reciprocal,
        sum(predicted.n_predictions) over (order by predicted.p_bgc desc) as n_predictions,
        sum(predicted.n_matched) over (order by predicted.p_bgc desc) as n_matched_predictions
    from predicted
    left join recovered on predicted.p_bgc = recovered.p_bgc
    left join recovered_reciprocally on predicted.p_bgc = recovered_reciprocally.p_bgc
),

fractions as (
    select
        min_p_bgc,
        n_clusters,
        n_recovered,
        n_predictions,
        n_matched_predictions,
        n_recovered / n_clusters as recall,
        n_reciprocal / n_clusters as reciprocal_recall,
        n_matched_predictions / n_predictions as matched_prediction_frac
    from counts
)

select
    $experiment as experiment,
    min_p_bgc,
    n_clusters,
    n_recovered,
    recall,
    reciprocal_recall,
    n_predictions,
    n_matched_predictions,
    matched_prediction_frac,
    coalesce(2 * matched_prediction_frac * recall / nullif(matched_prediction_frac + recall, 0), 0) as f1,
    concat_ws('; ', 'matched_prediction_frac and f1 are each a ' || $lower_bound_note, $recall_note) as note
from fractions
order by min_p_bgc

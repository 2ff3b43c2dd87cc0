-- The fractions outside 0 to 1 or outside their own interval, and the counts that exceed what they are a part of.
with totals (part, total) as (
    values
        ('scope.n_clusters_in_scope', 'scope.n_clusters_total'),
        ('scope.n_predictions_in_scope', 'scope.n_predictions_total'),
        ('detection.n_recovered', 'scope.n_clusters_in_scope'),
        ('detection.n_matched_predictions', 'scope.n_predictions_in_scope'),
        ('reciprocal.n_recovered', 'scope.n_clusters_in_scope'),
        ('reciprocal.n_matched_predictions', 'scope.n_predictions_in_scope'),
        ('nucleotide.intersect_bp', 'nucleotide.gt_bp'),
        ('nucleotide.intersect_bp', 'nucleotide.predicted_bp'),
        ('boundary.n_merged_predictions', 'detection.n_matched_predictions')
)

select
    parts.metric,
    parts.value
from cluster_scores as parts
left join totals on parts.metric = totals.part
left join cluster_scores as wholes on totals.total = wholes.metric
where
    parts.value > wholes.value
    or parts.value not between parts.ci_low and parts.ci_high
    or (
        regexp_matches(parts.metric, '(recall|precision|jaccard|frac|f1|coverage)$')
        and parts.value not between 0 and 1
    )

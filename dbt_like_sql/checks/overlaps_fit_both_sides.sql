-- The pairs whose overlap is longer than one of the two, or which name an unknown cluster or prediction.
select
    cluster_matches.cluster_id,
    cluster_matches.region_id,
    cluster_matches.overlap_bp
from cluster_matches
left join known_clusters on cluster_matches.cluster_id = known_clusters.cluster_id
left join cluster_predictions on cluster_matches.region_id = cluster_predictions.region_id
where
    known_clusters.cluster_id is null
    or cluster_predictions.region_id is null
    or cluster_matches.overlap_bp > known_clusters."end" - known_clusters.start
    or cluster_matches.overlap_bp
    > cluster_predictions."end" - cluster_predictions.start + coalesce(cluster_predictions.record_length, 0)

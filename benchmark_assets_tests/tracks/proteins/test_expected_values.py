import pandas as pd
import pytest

KEYS = ["tool", "setting", "relative", "truth_set", "dedup_or_raw", "stratum_axis", "stratum_bin", "metric"]


@pytest.mark.parametrize(
    ("study", "expected_file"),
    [
        ("proteins/study.yaml", "proteins/expected/study.tsv"),
        ("proteins/study_swissprot.yaml", "proteins/expected/study_swissprot.tsv"),
        ("synthetic/study.yaml", "synthetic/expected.tsv"),
        ("proteins/study.yaml", "proteins/expected/study.projected.tsv.gz"),
        ("proteins/study_swissprot.yaml", "proteins/expected/study_swissprot.projected.tsv.gz"),
        ("synthetic/study.yaml", "synthetic/expected.projected.tsv.gz"),
        ("proteins/study_diagnosis.yaml", "proteins/expected/study_diagnosis.tsv.gz"),
    ],
)
def test_study_gives_its_expected_values(shared, real_study, study, expected_file):
    results = pd.read_parquet(real_study(study) / "results.parquet")
    expected = pd.read_csv(shared / expected_file, sep="\t", dtype=dict.fromkeys(KEYS, str))
    kinds = ["dedup_or_raw", "stratum_axis", "metric"]
    covered = pd.MultiIndex.from_frame(results[kinds]).isin(pd.MultiIndex.from_frame(expected[kinds]))

    both = expected.merge(results[covered], on=KEYS, how="outer", suffixes=("_expected", ""), indicator=True)

    assert (both["_merge"] == "both").all()
    assert both.value.tolist() == pytest.approx(both.value_expected.tolist(), abs=1e-9, nan_ok=True)
    assert both.note[both.value.isna()].notna().all()

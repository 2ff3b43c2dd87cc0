"""The measures by which true annotations are divided into subsets."""

from benchmark_assets.domains import identity, plddt

STEPS = [identity.STEP, plddt.STEP]

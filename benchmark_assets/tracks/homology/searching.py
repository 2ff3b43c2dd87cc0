"""What SCOP's searches are run on, and whose costs this track's tables account for."""

from benchmark_assets.searches.space import SearchSpace
from benchmark_assets.tracks.homology.tables import ProteinPairs, ScopDomains, ScopPairs
from benchmark_assets.tracks.proteins import searching as proteins

SPACE = SearchSpace("homology", "homology", ScopDomains)
# A search of the protein track that has no positions is read here, and still costs what that track's searches do.
WORKLOADS = [proteins.workload(proteins.SPACE, ProteinPairs), proteins.workload(SPACE, ScopPairs)]

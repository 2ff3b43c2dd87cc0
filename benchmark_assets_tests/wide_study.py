"""A simulated study of the published size, 15 tools by 15 relatives, with long and awkward names and few proteins.

A relative has no age, a tool is direct, two have several settings, and costs are partly unknown. To keep the tests
quick, most searches are left as not run. `python -m benchmark_assets_tests.wide_study FOLDER` writes nearly all.
"""

import random
import sys
from pathlib import Path

import yaml

from benchmark_assets_tests.toy import HIT_COLUMNS, fasta, tsv

RELATIVES = {
    "Pan_troglodytes": 6.45,
    "Rattus_norvegicus": 83.51,
    "Mus_musculus_C57BL_6J": 83.51,
    "Bos_taurus": 89.48,
    "Canis_lupus_familiaris": 89.48,
    "Monodelphis_domestica": 159.16,
    "Gallus_gallus": 318.82,
    "Xenopus_tropicalis": 352.08,
    "Danio_rerio": 435.13,
    "Ciona_intestinalis": 600.96,
    "Drosophila_melanogaster": 692.17,
    "Caenorhabditis_elegans": 692.17,
    "Saccharomyces_cerevisiae_S288C": 1164.3,
    "Arabidopsis_thaliana": 1515.83,
    "Escherichia_coli_K-12": None,
}
DIRECT = "profile_scan_against_library"
TOOLS = [
    "iterative_profile_search_3_rounds",
    "structure_alphabet_3Di+AA",
    "language_model_embeddings_650M",
    "seed_&_extend_ultra-sensitive",
    "profile-profile_top_10%_realigned",
    "exhaustive_local_alignment",
    "predicted_structure_alignment_gpu",
    "reduced_alphabet_kmers",
    "spaced_seeds_with_prefilter",
    "SequenceSketchContainmentSearch",
    "contrastive_domain_retrieval_v2",
    "single_sequence_hmm_search",
    "double_indexed_fast_mode",
    "ungapped_diagonal_scoring",
    DIRECT,
]
SETTINGS = {TOOLS[7]: ["hydrophobic_polar_k24", "dayhoff_k12"], TOOLS[8]: ["sensitivity_7.5", "sensitivity_4"]}
FEW_NOT_RUN = {TOOLS[2]: list(RELATIVES)[3:6], TOOLS[6]: list(RELATIVES)[9:], TOOLS[13]: list(RELATIVES)[:1]}
# The first tool searches every relative, and each of the others the first relative and one more.
NOT_RUN = {
    tool: [relative for step, relative in enumerate(RELATIVES) if step not in (0, index)]
    for index, tool in enumerate(TOOLS[1:-1], 1)
}
WITHOUT_COST = TOOLS[10:12]
N_QUERIES = 48
ANNOTATION = ("protein", "family", "start", "end")


def write(folder, not_run=NOT_RUN):
    """Returns the study file."""
    draw = random.Random(0)
    # Most are long, so that some subsets have 30 annotations and some do not.
    ends = [10 + draw.choice([25, 50, 100, 100, 100, 100, 100, 100, 100, 200]) for _ in range(N_QUERIES)]
    queries = [(f"Q{n}", f"PF{n:05}", 11, end) for n, end in enumerate(ends)]
    files = {"queries.fasta": fasta(row[0] for row in queries)}
    annotations = list(queries)
    for step, relative in enumerate(RELATIVES):
        targets = [(f"R{step}x{n}", *row[1:]) for n, row in enumerate(queries)]
        annotations += targets
        files[f"{relative}.fasta"] = fasta(row[0] for row in targets)
        identities = [(*row, min(100, max(12, round(draw.gauss(90 - 5 * step, 14))))) for row in queries]
        files[f"identity/{relative}.tsv"] = tsv(identities, (*ANNOTATION, "identity"))
        for index, tool in enumerate(TOOLS[:-1]):
            for setting in SETTINGS.get(tool, ["default"]) if relative not in not_run.get(tool, ()) else ():
                skill = 0.97 - 0.012 * index - step * (0.015 + 0.002 * index)
                files[f"hits/{index}/{setting}/{relative}.tsv"] = tsv(_hits(draw, queries, targets, skill))
    files["truth.tsv"] = tsv(annotations, ANNOTATION)
    files["calls.tsv"] = tsv([(*row, draw.randint(20, 90)) for row in queries[3:]], (*ANNOTATION, "score"))
    files["study.yaml"] = yaml.safe_dump(_study(draw), sort_keys=False)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder / "study.yaml"


def _hits(draw, queries, targets, skill):
    for (query, _, start, end), homologue in zip(queries, targets, strict=True):
        if draw.random() < skill:
            yield query, homologue[0], start, end + draw.randint(0, 15), start, end, round(draw.gauss(60, 15), 1)
        if draw.random() < 0.6:
            other, _, other_start, other_end = draw.choice(targets)
            yield query, other, start, end, other_start, other_end, round(draw.gauss(35, 12), 1)


def _study(draw):
    searches = [
        {"tool": tool, "format": "blast", "path": f"hits/{index}/{{setting}}/{{relative}}.tsv", "columns": HIT_COLUMNS}
        for index, tool in enumerate(TOOLS[:-1])
    ]
    searches.append({"tool": DIRECT, "format": "calls", "path": "calls.tsv"})
    costs = [
        {
            "tool": tool,
            "setting": setting,
            "n_relatives": 1,
            "core_hours": round(10 ** (draw.gauss(1.5, 0.5) - index / 4), 4),
        }
        | ({"gpu_hours": 2.5, "hardware": "a node with one GPU"} if "gpu" in tool else {"hardware": "a 64-core node"})
        for index, tool in enumerate(TOOLS)
        for setting in SETTINGS.get(tool, ["default"])
        if tool not in WITHOUT_COST
    ]
    return {
        "name": "simulated_15_by_15",
        "queries": "queries.fasta",
        "relatives": {name: {"proteome": f"{name}.fasta", "mya": mya} for name, mya in RELATIVES.items()},
        "truth_sets": {"simulated_domains": {"release": "1.0", "files": [{"path": "truth.tsv", "format": "table"}]}},
        "identity": "identity/{relative}.tsv",
        "searches": [search | {"version": f"{index + 1}.0"} for index, search in enumerate(searches)],
        "bootstrap": {"resamples": 100},
        "compute": {"reported": costs},
    }


if __name__ == "__main__":
    print(write(Path(sys.argv[1]), FEW_NOT_RUN))

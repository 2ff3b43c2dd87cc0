# A study of your own files. Replace the paths, which are relative to this file, then:
#
#     benchmark-assets run study.yaml
#
# A path is a file, a glob or a list of them. Names that end in .gz, .zst or .bz2 are decompressed.
# A reference file can also be {url: ..., sha256: ..., member: ...}. As written, nothing is downloaded.
name: my_study

# The proteins to annotate. For some of them: {proteome: FILE, accessions: FILE} or {proteome: FILE, sample: 1000}.
queries: proteomes/human.fasta

# The proteomes that tools search. `mya`, millions of years since the split, is optional.
relatives:
  zebrafish: {proteome: proteomes/zebrafish.fasta, mya: 435}
  # shuffled: {decoy_of: zebrafish}      # Shows how many hits are chance.

# The true annotations of the queries and of the relatives.
# Formats: table (protein, family, start, end), pfam_regions, pfam_proteome, interproscan, stockholm, swissprot.
truth_sets:
  pfam:
    # families: truth/Pfam-A.clans.tsv.gz      # Names and clans.
    files:
      - {path: "truth/*.tsv", format: table}
  # swissprot:
  #   kind: features
  #   reachable_via: pfam
  #   files: [{path: truth/uniprot_sprot.dat.gz, format: swissprot}]

searches:
  # A baseline that is run and timed for you. Others: jackhmmer, blastp, mmseqs2, diamond, and hmmscan with `hmms: FILE`.
  - {tool: phmmer, run: phmmer}
  # Your tool, run and timed for you. It writes a table: query, target, qstart, qend, tstart, tend, score.
  # - {tool: script, run: [python, mine.py, "{queries}", "{targets}", "{hits}"], format: table}
  # Your tool, run elsewhere on the files in results/sequences. {relative} is a relative's name, and {setting} any text.
  # - {tool: mine, format: blast, path: "hits/mine.{setting}.{relative}.tsv"}

# Your own subsets of the annotations.
# subsets:
#   short_and_remote: length <= 60 and identity < 30

# Scores by disorder: a table (protein, plddt), a folder of AlphaFold models, or a proteome's tar.
# plddt: plddt.tsv

# Identity to each relative is computed, unless you give tables (protein, family, start, end, identity).
# identity: "identity/{relative}.tsv"

# Cost, from Nextflow traces.
# compute:
#   traces: ["traces/*.txt"]
#   tasks:
#     - {match: 'mineSearch \((?P<relative>\w+)', tool: mine, stage: search}

# Gene-cluster finders against MIBiG.
# clusters:
#   truth: {path: mibig_json_4.0.tar.gz, format: mibig}
#   predictions:
#     - {tool: gecco, format: gecco, path: "gecco/*.clusters.tsv"}

# When `benchmark-assets ui` refreshes the results, as a cron expression.
# schedule: "0 3 * * *"

# An example study. EVERYTHING IN IT IS SIMULATED: the proteins, their annotations, their pLDDT, the gene clusters and
# the Nextflow trace. The protein searches are real, but their scores say nothing about these tools on real proteins.
# Paths are relative to this file.
name: simulated_demo

queries: proteomes/queries.fasta

# The proteomes that are searched, and their millions of years since the split from the queries.
relatives:
  near: {proteome: proteomes/near.fasta, mya: 90}
  middle: {proteome: proteomes/middle.fasta, mya: 450}
  far: {proteome: proteomes/far.fasta, mya: 1200}

# True annotations, of the queries and of the relatives alike.
truth_sets:
  domains:
    release: simulated
    files: [{path: truth/domains.tsv, format: table}]
  features:                      # Active sites of one residue, binding sites, repeats and so on.
    release: simulated
    kind: features
    reachable_via: domains
    files: [{path: truth/features.tsv, format: table}]

plddt: plddt.tsv

searches:
  # Baselines, which the platform runs and times itself.
  - {tool: phmmer, run: phmmer}
  - {tool: jackhmmer, run: jackhmmer, settings: {2_rounds: [-N, 2]}}
  - {tool: hmmscan, run: hmmscan, hmms: families.hmm, dedup: false}     # Its dedup scores show as "not run".
  # A tool that was run elsewhere, as yours would be: a k-mer matcher. Its setting k6 was not run on `far`.
  - tool: kmers
    version: "1.0"
    format: table
    path: "hits/kmers.{setting}.{relative}.tsv"
    zero_based: true
    columns: {query: query_name, target: target_name, qstart: query_from, qend: query_to,
              tstart: target_from, tend: target_to, score: shared_kmers}

# What that tool cost. A rule finds the tool, setting and relative in a Nextflow task's name.
compute:
  traces: [simulated_trace.txt]
  hardware: none (a simulated trace)
  tasks:
    - {match: 'kmerSearch \((?P<relative>\w+) (?P<setting>\w+)\)', tool: kmers, stage: search}
    - {match: 'kmerIndex \((?P<relative>\w+)\)', tool: kmers, stage: build}


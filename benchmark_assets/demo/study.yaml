# An example study. EVERYTHING IN IT IS SIMULATED: the proteins, their annotations, their pLDDT, the SCOP-like domains,
# the gene clusters and the costs of what was not run here. The protein searches are real, but their scores say nothing
# about these tools on real proteins. Paths are relative to this file.
name: simulated_demo

queries: proteomes/queries.fasta

# The proteomes that are searched, and their millions of years since the split from the queries.
relatives:
  near: {proteome: proteomes/near.fasta, mya: 90}
  middle: {proteome: proteomes/middle.fasta, mya: 450}
  far: {proteome: proteomes/far.fasta, mya: 1200}
  shuffled: {decoy_of: middle}   # Searched but not scored: every hit on it is chance.

# True annotations, of the queries and of the relatives alike.
truth_sets:
  domains:
    release: simulated
    families: truth/families.tsv # Their names and clans.
    files: [{path: truth/domains.tsv, format: table}]
  features:                      # Active sites of one residue, binding sites, repeats and so on.
    release: simulated
    kind: features
    reachable_via: domains
    files: [{path: truth/features.tsv, format: table}]

plddt: plddt.tsv

# Parts of the truth that get a leaderboard of their own.
subsets:
  short_and_diverged: length <= 60 and identity < 75
  favourites: {proteins: favourites.txt}

searches:
  # Stands for your tool: a script that the platform runs and times. It is weak, so there is room to improve it.
  - tool: mine
    run: [python3, my_tool.py, "{queries}", "{targets}", -k, 5]
    format: table
    zero_based: true
  # Baselines, which come with the platform. phmmer is also scored at a cutoff that was chosen beforehand.
  - {tool: phmmer, run: phmmer, cutoff: 15}
  - {tool: jackhmmer, run: jackhmmer, settings: {2_rounds: [-N, 2]}}
  - {tool: hmmscan, run: hmmscan, hmms: families.hmm, dedup: false}     # Its dedup scores show as "not run".
  # A tool that was run elsewhere: a k-mer matcher. Its setting k6 was not run on `far`.
  - tool: kmers
    version: "1.0"
    format: table
    path: "hits/kmers.{setting}.{relative}.tsv"
    zero_based: true
    columns: {query: query_name, target: target_name, qstart: query_from, qend: query_to,
              tstart: target_from, tend: target_to, score: shared_kmers}
  # One score for each pair of proteins and no positions, as an embedding method gives. It is scored on pairs alone.
  - {tool: composition, format: pairs, path: "hits/composition.{relative}.tsv"}

# What kmers and two of the cluster finders cost. A rule finds the tool, setting and relative in a Nextflow task's name.
compute:
  traces: [simulated_trace.txt]
  hardware: none (a simulated trace)
  tasks:
    - {match: 'kmerSearch \((?P<relative>\w+) (?P<setting>\w+)\)', tool: kmers, stage: search}
    - {match: 'kmerIndex \((?P<relative>\w+)\)', tool: kmers, stage: build}
  reported:
    - {tool: simulated_wide, core_hours: 1.5, peak_rss_bytes: 2000000000, hardware: none (simulated figures)}
    - {tool: simulated_eager, core_hours: 0.6, gpu_hours: 0.1, hardware: none (simulated figures)}


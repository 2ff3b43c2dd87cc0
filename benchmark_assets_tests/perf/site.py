"""Benchmarks of making the site and of using it, on simulated scores.

Scoring thousands of searches would take most of the time. So one search of each relative is scored, and its shards and
rows are copied under many tools and settings, with their values shaken.
"""

import shutil
import statistics
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from random import Random

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from benchmark_assets.report.folder import write_site
from benchmark_assets.report.site import site_files
from benchmark_assets.store.checksums import sha256_of
from benchmark_assets.store.folder import part_name
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets_tests.building import build
from benchmark_assets_tests.toy import Toy, fasta, tsv

N_PROTEINS = 200
LENGTHS = (10, 25, 50, 100, 200, 300)
TABLES = ("results", "rankings", "coverage", "compute", "curves")
COPIES = {
    "results": """select * replace (name as tool, variant as setting, if(metric like 'n\\_%' escape '\\', value,
        value * (1 - random() / 4)) as value) from original, searches""",
    "rankings": """select * replace (name as tool, 's' || floor(random() * n_settings_each)::int as best_setting,
        n_settings_each as n_settings) from original, (select name, count(*) as n_settings_each from searches
        group by name)""",
    "coverage": "select * replace (name as tool, variant as setting) from original, searches",
    "compute": "select * replace (name as tool, variant as setting) from original, searches",
}
# From choosing the next option of a menu until the page has been painted.
FILTER_MS = """async (name) => {
  const [select, view, started] = [document.forms[0][name], document.getElementById("view"), performance.now()];
  select.selectedIndex = (select.selectedIndex + 1) % select.length;
  select.onchange();
  do await new Promise(requestAnimationFrame); while (view.dataset.address !== location.hash);
  await new Promise(setTimeout);
  return performance.now() - started;
}"""


def _study(folder: Path, seed: int, n_relatives: int) -> Toy:
    toy, draw = Toy(folder), Random(seed)
    relatives = [f"r{number}" for number in range(n_relatives)]
    ends = [10 + draw.choice(LENGTHS) for _ in range(N_PROTEINS)]
    for side in ("Q", *relatives):
        toy.write(f"{side}.fasta", fasta(f"{side}p{n}" for n in range(N_PROTEINS)))
    toy.annotate((f"{side}p{n}", f"F{n}", 11, end) for side in ("Q", *relatives) for n, end in enumerate(ends))
    toy.write("plddt.tsv", tsv(((f"Qp{n}", draw.randint(30, 99)) for n in range(N_PROTEINS)), ("protein", "plddt")))
    for side in relatives:
        toy.identities(side, [(f"Qp{n}", f"F{n}", 11, end, draw.randint(5, 99)) for n, end in enumerate(ends)])
        hits = [
            (f"Qp{n}", f"{side}p{n}", draw.randint(1, 15), end + draw.randint(0, 90), 11, end, draw.random())
            for n, end in [*enumerate(ends)] * 8
        ]
        toy.write(f"hits/{side}.tsv", tsv(hits))
    toy.save(
        queries="Q.fasta",
        relatives={side: {"proteome": f"{side}.fasta", "mya": 90 * (n + 1)} for n, side in enumerate(relatives)},
        plddt="plddt.tsv",
        searches=[toy.study["searches"][0] | {"path": "hits/{relative}.tsv"}],
        compute={"reported": [{"tool": "mine", "core_hours": 2, "n_relatives": n_relatives}]},
    )
    return toy


def enlarged(folder: Path, seed: int, n_tools: int, n_settings: int, n_relatives: int) -> Callable[[], Snapshot]:
    """Returns a function that opens the enlarged results afresh."""
    toy = _study(folder, seed, n_relatives)
    built = build(toy.file, toy.out, *TABLES)
    store, study = built.run.store, built.run.graph.study
    tools = [f"tool{number}" for number in range(n_tools)]
    searches = list(product(tools, (f"s{number}" for number in range(n_settings))))

    def copy(shard, tool, setting):
        def own(folder):
            return f"{folder}-{tool}-{setting}" if folder.startswith(("hits/", "raw_calls/")) else folder

        return replace(
            shard,
            labels={**shard.labels, "tool": tool, "setting": setting},
            folder=own(shard.folder),
            parents=tuple(map(own, shard.parents)),
            inputs=tuple(replace(file, name=f"{tool}/{setting}/{file.name}") for file in shard.inputs),
        )

    for manifest in map(store.manifest, ("hits", "raw_calls", "curves", "scores")):
        store.save(replace(manifest, shards=tuple(copy(s, *search) for s in manifest.shards for search in searches)))
    db = duckdb.connect(config={"threads": 1})
    db.execute("select setseed(?)", [Random(seed).random()]).fetchall()
    db.register("searches", pa.table(list(zip(*searches, strict=True)), names=["name", "variant"]))
    for asset, query in COPIES.items():
        db.register("original", original := built.table(asset))
        table = db.sql(query).to_arrow_table().select(original.column_names).cast(original.schema)
        shard = built.shards(asset)[0]
        pq.write_table(table, part := store.shards / shard.folder / part_name(0))
        shard = replace(shard, checksums={part.name: sha256_of(part)}, rows=len(table))
        store.save(replace(store.manifest(asset), shards=(shard,)))
    study = study.model_copy(update={"searches": [study.searches[0].model_copy(update={"tool": t}) for t in tools]})
    assets = [step.name for step in built.run.graph if store.manifest(step.name)]
    return partial(Snapshot, store, study, assets, store.manifests)


def _used(site: Path, page_name: str, menus: list[str]) -> str:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto((site / page_name).as_uri())
        page.wait_for_selector("#view[aria-busy=false]")
        opened = page.evaluate("new Promise(requestAnimationFrame).then(() => performance.now())")
        answers = [page.evaluate(FILTER_MS, name) for name in menus * 3]
    return f"opens in {opened:.0f} ms, a filter takes {statistics.median(answers):.0f} ms (at most {max(answers):.0f})"


def site(n_tools: int, n_settings: int, n_relatives: int, folder: Path, seed: int) -> str:
    snapshot = enlarged(folder, seed, n_tools, n_settings, n_relatives)()
    started, cpu = time.perf_counter(), time.process_time()
    write_site(files := site_files([snapshot]), folder / "site")
    seconds, cpu = time.perf_counter() - started, time.process_time() - cpu
    menus = ["calls", "stratum", *["relative"] * (n_relatives > 1)]
    return (
        f"{snapshot.manifest('results').rows:,} scores: made in {seconds:.2f} s ({cpu:.2f} s of CPU), "
        f"{sum(map(len, files.values())) / 1e6:.0f} MB; "
        f"the leaderboard {_used(folder / 'site', 'index.html', menus)}; "
        f"the plots page {_used(folder / 'site', 'plots.html', menus)}"
    )


CASES: dict[str, Callable[[Path, int], str]] = {
    "site_of_12_searches": partial(site, 4, 1, 3),
    # A cell is one search's Fmax in one subset and call set. All of these are loaded at once.
    "site_of_30_000_cells": partial(site, 30, 32, 1),
    "site_of_6_000_searches": partial(site, 10, 40, 15),
}

"""Benchmarks of making the site and of using it, on simulated searches."""

import shutil
import statistics
import time
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path
from random import Random

from benchmark_assets.report.folder import write_site
from benchmark_assets.report.site import site_files
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets_tests.building import build
from benchmark_assets_tests.toy import Toy, fasta, tsv

N_PROTEINS = 100
LENGTHS = (10, 25, 50, 100, 200, 300)
MIN_IOUS = (0.5, 0.65, 0.8)  # One truth set for each.
# From choosing the next option of a menu until the page has been painted.
FILTER_MS = """async (name) => {
  const [select, view, started] = [document.forms[0][name], document.getElementById("view"), performance.now()];
  select.selectedIndex = (select.selectedIndex + 1) % select.length;
  select.onchange();
  do await new Promise(requestAnimationFrame); while (view.dataset.address !== location.hash);
  await new Promise(setTimeout);
  return performance.now() - started;
}"""


def _study(folder: Path, seed: int, n_tools: int, n_settings: int, n_relatives: int) -> Toy:
    toy, draw = Toy(folder), Random(seed)
    relatives, tools = [f"r{number}" for number in range(n_relatives)], [f"tool{number}" for number in range(n_tools)]
    ends = [10 + draw.choice(LENGTHS) for _ in range(N_PROTEINS)]
    for side in ("Q", *relatives):
        toy.write(f"{side}.fasta", fasta(f"{side}p{n}" for n in range(N_PROTEINS)))
    toy.annotate((f"{side}p{n}", f"F{n}", 11, end) for side in ("Q", *relatives) for n, end in enumerate(ends))
    toy.write("plddt.tsv", tsv(((f"Qp{n}", draw.randint(30, 99)) for n in range(N_PROTEINS)), ("protein", "plddt")))
    for side in relatives:
        toy.identities(side, [(f"Qp{n}", f"F{n}", 11, end, draw.randint(5, 99)) for n, end in enumerate(ends)])
    for tool, setting, side in product(tools, range(n_settings), relatives):
        hits = [
            (f"Qp{n}", f"{side}p{n}", draw.randint(1, 15), end + draw.randint(0, 90), 11, end, draw.random())
            for n, end in [*enumerate(ends)] * 2
        ]
        toy.write(f"hits/{tool}/s{setting}.{side}.tsv", tsv(hits))
    search, truth = toy.study["searches"][0], toy.study["truth_sets"]["pfam"]
    toy.save(
        queries="Q.fasta",
        relatives={side: {"proteome": f"{side}.fasta", "mya": 90 * (n + 1)} for n, side in enumerate(relatives)},
        truth_sets={f"iou_{min_iou}": truth | {"min_iou": min_iou} for min_iou in MIN_IOUS},
        plddt="plddt.tsv",
        searches=[search | {"tool": tool, "path": f"hits/{tool}/{{setting}}.{{relative}}.tsv"} for tool in tools],
        bootstrap={"resamples": 100},
        compute={
            "reported": [
                {"tool": tool, "setting": f"s{setting}", "core_hours": draw.uniform(1, 9), "n_relatives": n_relatives}
                for tool, setting in product(tools, range(n_settings))
            ]
        },
    )
    return toy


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
    toy = _study(folder, seed, n_tools, n_settings, n_relatives)
    build(toy.file, toy.out)
    snapshot = Snapshot.published(toy.out)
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
    # The published study: 15 relatives, three truth sets and 100 settings.
    "site_of_1_500_searches": partial(site, 10, 10, 15),
}

"""Using the site as a reader does."""

import csv
import json
import re
import subprocess
import zlib
from base64 import b64decode
from urllib.parse import urlencode

import pyarrow.parquet as pq
from typer.testing import CliRunner

from benchmark_assets.cli import app

IS_DRAWN = """() => [...document.querySelectorAll("#view")].every((view) => view.dataset.address === location.hash)"""


def published(out, table, **equals):
    return [row for row in pq.read_table(out / f"{table}.parquet").to_pylist() if equals.items() <= row.items()]


def pages_of(site):
    """In the order of the menu."""
    return re.findall(r'href="(.+?)"', re.search("<nav.*</nav>", (site / "index.html").read_text("utf-8"), re.S)[0])


def texts_of(site):
    """All that the site says about a study: its pages, and its data unpacked."""
    yield from (path.read_text("utf-8") for path in site.glob("*.html"))
    for path in site.glob("data/*.js"):
        yield zlib.decompress(b64decode(path.read_text().split('"')[1])).decode()


def drawn(page):
    page.wait_for_function(IS_DRAWN)


def visit(page, site, name="index.html", **filters):
    page.goto((site / name).as_uri() + (f"#{urlencode(filters)}" if filters else ""))
    drawn(page)


def choose(page, **filters):
    for name, value in filters.items():
        page.select_option(f"[name={name}]", value)
        drawn(page)


def downloaded(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value.path().read_text("utf-8-sig")


def downloaded_rows(page, card):
    return list(csv.DictReader(downloaded(page, card.get_by_text("Download CSV").first).splitlines(keepends=True)))


def close_dialog(page):
    page.keyboard.press("Escape")
    page.wait_for_function("history.state === null")


def explained(page, number, out=None):
    """Clicks a number, and returns the answer of the command that it shows, split into words by a real shell."""
    number.click()
    command = page.text_content("dialog pre")
    close_dialog(page)
    words = subprocess.run(["sh", "-c", f"printf '%s\\0' {command}"], capture_output=True, text=True, check=True).stdout
    program, *arguments = words.split("\0")[:-1]
    arguments[1] = str(out) if arguments[1] == "OUT" else arguments[1]
    assert program == "benchmark-assets"
    done = CliRunner().invoke(app, [*arguments, "--json"], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout)

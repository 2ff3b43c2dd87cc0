"""The files of an export."""

from xml.etree import ElementTree

import vl_convert

from benchmark_assets.errors import BenchmarkError
from benchmark_assets.paper.parts import Paper
from benchmark_assets.report.export import latex, markdown
from benchmark_assets.report.export.spreadsheet import csv_bytes

RECORD = ".benchmark-assets-export.json"
# In points: 180 mm, the width of two columns in most journals.
MAX_WIDTH = 510
# Makes the type of the labels 8 points.
POINTS_PER_PIXEL = 0.8


def export_files(paper: Paper, *, is_captioned: bool = True) -> dict[str, bytes]:
    """By their path in the export's folder."""
    files = {}
    for figure in paper.figures:
        svg = vl_convert.vegalite_to_svg(figure.filled(is_captioned=is_captioned), allowed_base_urls=[])
        # Vega only logs an error, and leaves the figure blank.
        if "</text>" not in svg:
            raise BenchmarkError(f"The figure {figure.name} could not be drawn, so nothing was written. This is a bug.")
        files[f"figures/{figure.name}.pdf"] = _pdf(svg)
        files[f"figures/{figure.name}.svg"] = svg.encode()
    for table in paper.tables:
        files[f"tables/{table.name}.csv"] = csv_bytes(table.records)
        if table.cells:
            files[f"tables/{table.name}.md"] = markdown.table_text(table).encode()
            files[f"tables/{table.name}.tex"] = latex.table_text(table).encode()
    return files | {
        "captions.md": markdown.captions_text(paper, list(files)).encode(),
        "methods.md": markdown.methods_text(paper.methods).encode(),
        "preview.tex": latex.preview_text(paper, is_captioned).encode(),
    }


def _pdf(svg: str) -> bytes:
    """At the size at which it would be printed."""
    drawing = ElementTree.fromstring(svg)
    size = {side: float(drawing.attrib[side]) for side in ("width", "height")}
    scale = min(POINTS_PER_PIXEL, MAX_WIDTH / size["width"])
    drawing.attrib |= {side: str(pixels * scale) for side, pixels in size.items()}
    return vl_convert.svg_to_pdf(ElementTree.tostring(drawing, "unicode"))

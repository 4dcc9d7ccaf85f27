"""Made-up figure panels that look like real ones: charts as vector art, the rest as photographs."""

import cv2
import numpy as np
import pymupdf

SERIES = [(0.2, 0.4, 0.65), (0.85, 0.42, 0.2), (0.35, 0.6, 0.4)]
PIXELS_PER_POINT = 2.2


def draw_panel(page, rect, kind, rng):
    """`kind` is a panel type; one that has no drawing of its own comes out as an electron micrograph."""
    if kind in DRAWINGS:
        DRAWINGS[kind](page, rect, rng)
    else:
        place_photograph(page, rect, PHOTOGRAPHS.get(kind, electron_micrograph), rng)


def place_photograph(page, rect, paint, rng):
    pixels = paint(int(rect.height * PIXELS_PER_POINT), int(rect.width * PIXELS_PER_POINT), rng)
    jpeg = cv2.imencode(".jpg", np.clip(pixels, 0, 255).astype(np.uint8)[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 85])[1]
    page.insert_image(rect, stream=jpeg.tobytes(), keep_proportion=False)


def axes(page, rect, title, ticks):
    plot = rect + (26, 4, -2, -14)  # noqa: RUF005
    shape = page.new_shape()
    shape.draw_polyline([plot.tl, plot.bl, plot.br])
    for step in range(5):
        y = plot.y1 - step * plot.height / 4
        shape.draw_line((plot.x0 - 3, y), (plot.x0, y))
        shape.insert_text((plot.x0 - 14, y + 2), f"{step / 2:.1f}", fontsize=6.5)
    for step, tick in enumerate(ticks):
        shape.insert_text((plot.x0 + (step + 0.5) * plot.width / len(ticks) - 8, plot.y1 + 10), tick, fontsize=6.5)
    shape.insert_text((rect.x0 + 6, plot.y0 + plot.height / 2 + 26), title, fontsize=7, rotate=90)
    shape.finish(width=0.7, closePath=False)
    shape.commit()
    return plot


def bar_chart(page, rect, rng):
    plot = axes(page, rect, "Relative mRNA", ["E10.5", "E12.5", "E14.5"])
    width = plot.width / 9
    for bar in range(6):
        x, top = plot.x0 + (bar + bar // 2 + 0.5) * width, plot.y1 - rng.uniform(0.25, 0.88) * plot.height
        page.draw_rect((x, top, x + width * 0.9, plot.y1), fill=SERIES[bar % 2], width=0.5)
        mid = x + width * 0.45
        page.draw_polyline([(mid, top), (mid, top - 6), (mid - 3, top - 6), (mid + 3, top - 6)], width=0.5)


def line_chart(page, rect, rng):
    plot = axes(page, rect, "Cell number (fold)", ["0 h", "24 h", "48 h", "72 h"])
    along = np.linspace(0.06, 0.96, 7)
    for colour, reach in zip(SERIES, (0.85, 0.55, 0.25), strict=True):
        heights = 0.06 + reach * along**1.4 + rng.normal(0, 0.015, len(along))
        points = [(plot.x0 + x * plot.width, plot.y1 - y * plot.height) for x, y in zip(along, heights, strict=True)]
        page.draw_polyline(points, color=colour, width=1.1)
        for point in points:
            page.draw_circle(point, 1.7, color=colour, fill=colour)


def pathway(page, rect, rng):
    height = rect.height / 7
    for step, name in enumerate(["Ligand", "Receptor", "Kinase", "Target genes"]):
        top, mid = rect.y0 + 2 * step * height, rect.x0 + rect.width / 2
        page.draw_rect(
            (rect.x0 + 12, top, rect.x1 - 12, top + height), fill=rng.uniform(0.7, 1, 3).tolist(), radius=0.3
        )
        page.insert_text((mid - 1.9 * len(name), top + height / 2 + 3), name, fontsize=8)
        if step:
            page.draw_polyline([(mid, top - height), (mid, top), (mid - 3, top - 4), (mid, top), (mid + 3, top - 4)])


def alignment(page, rect, rng):
    residues = list("ACDEFGHIKLMNPQRSTVWY")
    consensus = rng.choice(residues, int(rect.width / 4.3))
    for y in np.arange(rect.y0 + 6, rect.y1, 9):
        row = np.where(rng.random(len(consensus)) < 0.2, rng.choice(residues, len(consensus)), consensus)
        page.insert_text((rect.x0, y), "".join(row), fontname="cour", fontsize=7)


def blots(page, rect, rng):
    step = rect.height / 3
    for row, protein in enumerate(["Sox9", "Pax6", "Actin"]):
        strip = pymupdf.Rect(rect.x0, rect.y0 + row * step, rect.x1 - 22, rect.y0 + (row + 1) * step - 3)
        place_photograph(page, strip, blot_strip, rng)
        page.draw_rect(strip, width=0.5)
        page.insert_text((strip.x1 + 3, strip.y0 + step / 2), protein, fontsize=7)


def texture(height, width, grain, rng):
    """Smooth noise with a standard deviation of one."""
    coarse = rng.normal(size=(height // grain + 2, width // grain + 2)).astype(np.float32)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)


def spots(height, width, count, radius, rng):
    layer = np.zeros((height, width), np.float32)
    for _ in range(count):
        radii = (int(radius * rng.uniform(0.9, 1.5)), int(radius * rng.uniform(0.7, 1)))
        centre = (int(rng.integers(width)), int(rng.integers(height)))
        cv2.ellipse(layer, centre, radii, rng.uniform(0, 180), 0, 360, rng.uniform(0.5, 1), -1)
    return cv2.GaussianBlur(layer, (0, 0), 0.9)


def tint(layer, colour):
    return layer[..., None] * np.array(colour, np.float32)


def blot_strip(height, width, rng):
    bands = np.zeros((height, width), np.float32)
    for lane in range(6):
        centre, strength = (int((lane + 0.5) * width / 6), height // 2 + int(rng.integers(-2, 3))), rng.uniform(0.3, 1)
        cv2.ellipse(bands, centre, (width // 15, int(3 + 6 * strength)), 0, 0, 360, strength, -1)
    return tint(218 - 230 * cv2.GaussianBlur(bands, (0, 0), 2.2) + 3 * texture(height, width, 3, rng), (1, 1, 1))


def fluorescence(height, width, rng):
    tissue = np.clip(texture(height, width, 90, rng) + 0.3, 0, 1)
    fibres = np.exp(-14 * texture(height, width, 16, rng) ** 2)
    nuclei, marked = spots(height, width, height * width // 260, 5, rng), spots(height, width, 60, 4, rng)
    return tint(nuclei, (15, 35, 210)) + tint(fibres * tissue, (10, 200, 30)) + tint(marked, (240, 25, 40))


def stained_tissue(height, width, rng):
    stroma = np.clip(1.5 * texture(height, width, 34, rng) + 1.8, 0, 1)
    eosin = stroma * (0.8 + 0.2 * texture(height, width, 3, rng))
    nuclei = spots(height, width, height * width // 130, 3, rng) * stroma
    return np.array((240, 232, 240)) - tint(eosin, (18, 90, 48)) - tint(nuclei, (125, 90, 45))


def embryo(height, width, rng):
    body, stain, size = np.zeros((height, width), np.float32), np.zeros((height, width), np.float32), min(height, width)
    for along in np.linspace(0, 1, 34):
        angle, reach = -1.9 + 4.6 * along, size * (0.27 - 0.05 * along)
        x, y = np.cos(angle) * reach, np.sin(angle) * reach * 1.15
        cv2.circle(body, (int(width / 2 + x), int(height / 2 + y)), int(size * (0.17 - 0.135 * along)), 1, -1)
        cv2.circle(stain, (int(width / 2 + x * 1.15), int(height / 2 + y * 1.1)), size // 55, 1, -1)
    body = cv2.GaussianBlur(body, (0, 0), 2.5) * (0.9 + 0.05 * texture(height, width, 22, rng))
    stain = cv2.GaussianBlur(stain, (0, 0), 3) * body
    return np.array((70, 88, 104)) + tint(body, (175, 140, 100)) - tint(stain, (190, 200, 80))


def colonies(height, width, rng):
    dish, centre, radius = np.zeros((height, width), np.float32), (width // 2, height // 2), min(height, width) // 2 - 6
    cv2.circle(dish, centre, radius, 1, -1)
    grown = spots(height, width, 160, 3, rng) * dish
    cv2.circle(dish, centre, radius, 1.7, 3)
    return 18 + tint(dish, (95, 82, 50)) + tint(grown, (140, 145, 150))


def electron_micrograph(height, width, rng):
    membranes = np.exp(-30 * texture(height, width, 40, rng) ** 2)
    return tint(160 - 95 * membranes + 18 * texture(height, width, 2, rng), (1, 1, 1))


DRAWINGS = {
    "histogram": bar_chart,
    "line_chart": line_chart,
    "other_diagram": pathway,
    "macromolecule_sequence": alignment,
    "gel_blot": blots,
}
PHOTOGRAPHS = {
    "fluorescence_microscopy": fluorescence,
    "light_microscopy": stained_tissue,
    "whole_mount": embryo,
    "plate": colonies,
}

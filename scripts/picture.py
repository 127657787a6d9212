"""An emulated terminal screen as a picture. It needs the DejaVu Sans Mono font."""

from PIL import Image, ImageDraw, ImageFont

CELL = (10, 20)
MARGIN = 8
# Box lines are drawn, not typeset, so that they meet as they do in a terminal. Each lists its arms.
ARMS = {"─": "lr", "│": "ud", "╭": "rd", "╮": "ld", "╰": "ru", "╯": "lu", "━": "lr", "╸": "l"}


def _colour(name, default):
    if name == "default":
        return default
    is_hex = len(name) == 6 and name != "yellow"
    return f"#{name}" if is_hex else name


def picture(screen):
    regular = ImageFont.truetype("DejaVuSansMono.ttf", 16)
    bold = ImageFont.truetype("DejaVuSansMono-Bold.ttf", 16)
    width, height = CELL
    size = screen.columns * width + 2 * MARGIN, screen.lines * height + 2 * MARGIN
    image = Image.new("RGB", size, _colour(screen.buffer[1][0].bg, "#000000"))
    pen = ImageDraw.Draw(image)
    cells = []
    for y in range(screen.lines):
        for x in range(screen.columns):
            cell = screen.buffer[y][x]
            ink, paper = _colour(cell.fg, "#d0d0d0"), _colour(cell.bg, "#000000")
            ink, paper = (paper, ink) if cell.reverse else (ink, paper)
            left, top = MARGIN + x * width, MARGIN + y * height
            pen.rectangle((left, top, left + width - 1, top + height - 1), paper)
            cells.append((cell, ink, left, top))
    for cell, ink, left, top in cells:
        x, y = left + width // 2, top + height // 2
        ends = {"l": (left, y), "r": (left + width, y), "u": (x, top), "d": (x, top + height)}
        for arm in ARMS.get(cell.data, ""):
            pen.line(((x, y), ends[arm]), ink, 5 if cell.data in "━╸" else 1)
        if cell.data not in ARMS:
            pen.text((left, top), cell.data, ink, bold if cell.bold else regular)
        if cell.underscore:
            pen.line((left, top + height - 2, left + width, top + height - 2), ink)
    return image

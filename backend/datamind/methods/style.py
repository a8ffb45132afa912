"""The look of every chart, whether a method or a script draws it."""

from functools import cache
from typing import Any

from cycler import cycler
from matplotlib import font_manager

from datamind.methods import japanese_font

ACCENT = "#2563eb"
PALE = "#bfd3fa"
INK = "#1f2937"
MUTED = "#6b7280"
GREY = "#c4c9d2"
# The accent, then Okabe and Ito's colours, which stay distinct under colour blindness.
PALETTE = (ACCENT, "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#374151", "#f0e442")

# The first installed font of each line joins the fallbacks, since every fallback is opened for every chart.
_FALLBACKS = (
    ("Noto Sans CJK SC", "Noto Sans CJK JP", "Source Han Sans SC", "WenQuanYi Zen Hei", "Arial Unicode MS"),
    ("PingFang SC", "Hiragino Sans GB", "Microsoft YaHei"),
    ("Apple SD Gothic Neo", "Malgun Gothic", "NanumGothic"),
    ("Noto Sans Devanagari", "Kohinoor Devanagari"),
    ("Noto Sans Thai", "Thonburi"),
)


@cache
def settings() -> dict[Any, Any]:
    """The house style, as matplotlib rcParams."""
    # Its one weight also stands in for bold, which Matplotlib would otherwise warn of at every title.
    font_manager.fontManager.ttflist += [
        font_manager.FontEntry(fname=str(japanese_font.path()), name=japanese_font.NAME, weight=weight, size="scalable")
        for weight in (400, 700)
    ]
    installed = set(font_manager.get_font_names())
    fallbacks = [name for line in _FALLBACKS for name in [name for name in line if name in installed][:1]]
    return {
        "figure.figsize": (8, 4.5),
        "figure.dpi": 130,
        "figure.autolayout": True,
        "figure.titlesize": 12,
        "figure.titleweight": "bold",
        "figure.labelsize": 10,
        "font.family": ["DejaVu Sans", *fallbacks, japanese_font.NAME],
        "font.size": 9.5,
        "text.color": INK,
        # Otherwise a label such as "$10 to $20" is read as a formula.
        "text.parse_math": False,
        "axes.prop_cycle": cycler(color=PALETTE),
        "axes.titlesize": 12,
        "axes.titleweight": "bold",
        "axes.titlepad": 12,
        "axes.labelsize": 10,
        "axes.labelpad": 7,
        "axes.labelcolor": INK,
        "axes.edgecolor": GREY,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "axes.formatter.useoffset": False,
        "axes.formatter.limits": (-6, 10),
        "grid.color": "#e9ebef",
        "xtick.color": GREY,
        "ytick.color": GREY,
        "xtick.labelcolor": INK,
        "ytick.labelcolor": INK,
        "legend.frameon": False,
        "legend.fontsize": 9,
        "date.converter": "concise",
    }

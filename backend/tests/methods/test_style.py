import io

import matplotlib as mpl
import pytest
from matplotlib import font_manager
from matplotlib.figure import Figure

from datamind.methods import style


@pytest.mark.filterwarnings("error")
def test_japanese_is_drawn_on_a_computer_without_fonts(monkeypatch, caplog):
    own = [font for font in font_manager.fontManager.ttflist if font.name == "DejaVu Sans"]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", own)
    with mpl.rc_context(style.settings.__wrapped__()):
        figure = Figure()
        figure.subplots().set(title="都道府県ごとの売上高", xlabel="カテゴリ")
        figure.savefig(io.BytesIO())
    assert caplog.messages == []

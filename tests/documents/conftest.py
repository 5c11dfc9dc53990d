import pytest

from bot.documents import fonts, tiles


@pytest.fixture
def no_system_fonts(monkeypatch, tmp_path):
    """The host's only font folder, which is empty until the test fills it."""

    def forget():
        for cached in (fonts._installed, fonts.font_for, tiles._tile):
            cached.cache_clear()

    monkeypatch.setattr(fonts, "_folders", lambda: [tmp_path, tmp_path / "absent"])
    forget()
    yield tmp_path
    forget()

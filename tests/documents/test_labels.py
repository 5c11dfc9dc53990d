"""Fonts, joining and direction, as a chart's labels and the tiles use them."""

import shutil
from importlib.resources import files

import pytest
from PIL import Image

from bot.documents.fonts import BOLD, REGULAR, font_for
from bot.documents.glyphs import draw_emoji, draw_text
from bot.documents.labels import advance_of, lay_out_label

SIZE = 40
# The simulator's package carries variable fonts, and emoji as outlines, which is how Windows has them.
SPARE_FONTS = files("simcord.preview") / "static" / "fonts"


def install(name, folder):
    (font,) = SPARE_FONTS.glob(f"{name}-v*.ttf")
    return shutil.copy(font, folder)


def marks(pieces):
    return [piece.mask for piece in pieces if piece.mask.width]


def width(text):
    return sum(advance_of(piece, SIZE) for piece in lay_out_label(text, SIZE, 10_000))


@pytest.mark.parametrize(
    ("text", "from_the_left"),
    [
        ("א ב", "ב א"),
        ("a א ב b", "a ב א b"),
        ("א a b ב", "ב a b א"),
        ("א 7b", "7 b א"),
        ("א 1.2% ב", "ב 1 . 2 % א"),
        ("a 1 א 2 b", "a 1 2 א b"),
        ("א a (b)", "a ( b ) א"),
        ("א (b)", "( b ) א"),
        ("a א (ב)", "a ( ב ) א"),
        ("a (א) 7", "a ( א ) 7"),
        ("ب 1 ت!", "! ت 1 ب"),
    ],
)
def test_each_direction_reads_its_own_way(text, from_the_left, no_system_fonts):
    expected = [draw_text(each, font_for(each, REGULAR), SIZE).mask for each in from_the_left.split()]
    assert marks(lay_out_label(text, SIZE, 10_000)) == expected


def test_arabic_is_joined_up_and_starts_on_the_right(no_system_fonts):
    (drawn,) = marks(lay_out_label("سلم", SIZE, 10_000))
    assert all(drawn.getprojection()[0]), "a gap between its letters"
    # Only the last letter hangs below the line.
    assert drawn.crop((0, drawn.height - 3, drawn.width, drawn.height)).getbbox()[2] < drawn.width / 3


def test_devanagari_letters_fuse_and_a_variable_font_has_both_weights(no_system_fonts):
    install("noto-sans-devanagari", no_system_fonts)
    assert 0 < width("क्ष") < 0.7 * width("कष")
    regular, bold = (
        sum(draw_text("क", font_for("क", each), SIZE).mask.tobytes()) for each in (REGULAR, BOLD)
    )
    assert bold > 1.2 * regular


def test_emoji_are_in_colour_and_a_flag_is_one_picture(no_system_fonts):
    install("noto-color-emoji", no_system_fonts)
    apple = draw_emoji("🍎")
    red, green, blue, alpha = apple.getpixel((apple.width // 2, apple.height // 2))
    assert red > 2 * max(green, blue) and alpha == 255
    (flag,) = lay_out_label("🇬🇧", SIZE, 10_000)
    assert isinstance(flag, Image.Image) and flag.width < 1.5 * flag.height


def test_damaged_and_removed_fonts_are_passed_over(no_system_fonts):
    (no_system_fonts / "empty.ttf").touch()
    (no_system_fonts / "text.otf").write_text("not a font")
    (no_system_fonts / "folder.ttc").mkdir()
    good = no_system_fonts / "folder.ttc" / "HINDI.TTF"
    shutil.move(install("noto-sans-devanagari", no_system_fonts), good)
    (no_system_fonts / "cut.ttf").write_bytes(good.read_bytes()[:2000])
    assert font_for("क", REGULAR).path == good
    good.unlink()
    assert font_for("ष", REGULAR) is None

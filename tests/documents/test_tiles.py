import io
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image, ImageColor

from bot.documents import fonts, tiles
from bot.documents.tiles import Kind, Style, break_into_rows, draw_tiles, width_of
from bot.engine.spelling.letters import tiles_of

GROUNDS = ["#313338", "#393a41", "#ffffff", "#fbfbfb"]


def picture(word, letters=None, style=Style.PUZZLE, **options):
    png = draw_tiles(word, letters or tiles_of(word), style, **options)
    return Image.open(io.BytesIO(png)).convert("RGBA")


def box_of(image, colour):
    """The box around the pixels of exactly this colour."""
    wanted, pixels = bytes(ImageColor.getrgb(f"{colour}ff")), image.tobytes()
    found = bytes(pixels[start : start + 4] == wanted for start in range(0, len(pixels), 4))
    return Image.frombytes("L", image.size, found).getbbox()


def ink_box(image):
    return box_of(image, Style.PUZZLE.value[2])


def sketch(word):
    signs = {Kind.TILE: "#", Kind.SPACE: " ", Kind.CONTINUATION: ">"}
    return ["".join(cell.text or signs[cell.kind] for cell in row) for row in break_into_rows(word)[0]]


def contrast(*colours):
    def luminance(colour):
        linear = [((part / 255 + 0.055) / 1.055) ** 2.4 for part in ImageColor.getrgb(colour)]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    return max(map(luminance, colours)) / min(map(luminance, colours))


@pytest.mark.parametrize("style", Style)
def test_a_word_is_a_small_transparent_picture_that_shows_on_every_theme(style):
    face, rim, ink = style.value
    image = picture("penury", style=style)
    assert image.getpixel((0, 0))[3] == 0
    assert all(box_of(image, colour) for colour in style.value)
    assert len(draw_tiles("penury", "unpery", style)) < 5000
    assert contrast(ink, face) > 7 and contrast(ink, rim) > 4.5
    assert min(contrast(rim, ground) for ground in GROUNDS) > 2.4


@pytest.mark.parametrize(
    ("word", "rows"),
    [
        ("ox", ["##"]),
        ("vocabulary", ["##########"]),
        ("l'été", ["#'###"]),
        ("go up", ["## ##"]),
        ("ice cream", ["###", "#####"]),
        ("mother-in-law", ["######-", "##-###"]),
        ("information", ["######>", "#####"]),
        ("internationalization", ["#######>", "#######>", "######"]),
    ],
)
def test_rows_end_between_words_or_say_that_the_word_goes_on(word, rows):
    assert sketch(word) == rows


def test_any_phrase_keeps_every_tile_in_order_and_large():
    chance = random.Random(1)
    for _ in range(300):
        gaps = chance.choice([[""], [""] * 12 + [" "], ["", "", "", " ", "-", "'", ", ", " - "]])
        count = chance.randint(2, 60)
        rows, width = break_into_rows("".join("a" + chance.choice(gaps) for _ in range(count)))
        assert [cell.index for row in rows for cell in row if cell.kind is Kind.TILE] == list(range(count))
        assert max(map(width_of, rows)) <= width <= 10.5


def test_a_short_word_is_not_stretched_across_the_card():
    assert picture("ox").size == picture("penury").size


def test_letters_share_a_baseline_and_look_alikes_differ():
    assert len({ink_box(picture(letter))[3] for letter in "xhkilжκ1"}) == 1
    assert ink_box(picture("p"))[3] > ink_box(picture("x"))[3]
    assert len({picture(letter).tobytes() for letter in "liı1"}) == 4


def test_right_to_left_words_start_on_the_right():
    assert picture("אב", "xo").tobytes() == picture("ab", "ox").tobytes() != picture("ab", "xo").tobytes()


def test_indexes_count_from_zero_in_reading_order():
    def feet(word):
        image = picture(word, "xx", indexes=True)
        top, middle = box_of(image, Style.PUZZLE.value[0])[3] + 2, image.width // 2
        return [image.crop((left, top, left + 96, image.height)) for left in (middle - 96, middle)]

    zero, one = feet("ab")
    assert feet("אב") == [one, zero]
    # A nought is hollow, and a one is not.
    for foot, hollow in ((zero, True), (one, False)):
        left, top, right, bottom = ink_box(foot)
        assert (foot.getpixel(((left + right) // 2, (top + bottom) // 2))[0] > 128) == hollow


@pytest.mark.parametrize("word", ["żółć", "người", "щёлочь", "ψυχή", "שלום", "كتاب", "¿qué tal?"])
def test_common_alphabets_need_no_installed_font(word, no_system_fonts):
    assert ink_box(picture(word))


@pytest.mark.parametrize("word", ["ねこ", "图书馆", "도서관", "कमल", "ab 猫"])
def test_without_a_font_there_is_no_picture(word, no_system_fonts):
    assert draw_tiles(word, tiles_of(word), Style.PUZZLE) is None


def test_a_character_that_no_font_has_is_not_a_box():
    assert draw_tiles("ab", ["a", "\u0378"], Style.PUZZLE) is None
    assert draw_tiles("a\u0378b", "ab", Style.PUZZLE) is None


@pytest.mark.parametrize("word", ["きょうりゅう", "图书馆", "도서관", "น้ำแข็ง", "विद्यार्थी"])
def test_installed_fonts_draw_other_scripts(word):
    if not fonts.font_for(word[0], fonts.BOLD):
        pytest.skip("no installed font has this script")
    letters = set(tiles_of(word))
    assert len({picture(letter).tobytes() for letter in letters}) == len(letters)


def test_a_letter_and_its_marks_are_one_picture(no_system_fonts):
    bare, pointed = (ink_box(picture(letter)) for letter in ("ש", "שָׁ"))
    assert pointed[1] < bare[1] and pointed[3] > bare[3]
    assert pointed[2] - pointed[0] < 1.25 * (bare[2] - bare[0])


def test_chinese_and_japanese_write_a_character_each_in_its_own_way():
    if not fonts.font_for("直", fonts.BOLD):
        pytest.skip("no installed font has Chinese characters")
    assert picture("直图", "直直").tobytes() != picture("直す", "直直").tobytes()


def test_tiles_must_fit_the_word():
    with pytest.raises(ValueError, match="do not fit"):
        draw_tiles("cat", "ca", Style.PUZZLE)


def test_threads_draw_the_same_pictures():
    def draw(word):
        return draw_tiles(word, tiles_of(word), Style.SOLVED, indexes=True)

    words = ["penury", "щёлочь", "ice cream", "שלום"] * 4
    tiles._tile.cache_clear()
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(draw, words))
    tiles._tile.cache_clear()
    assert all(together) and together == list(map(draw, words))

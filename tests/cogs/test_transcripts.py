"""The three games, by slash command, by button and by typing in a DM."""

import pytest

from tests.school import answer_to, buttons_of, labels_of, said, sample, scramble_in, text_of, word_file

MEANINGS = "opulence,great wealth\nfrugal,careful with money\n"
PAIRS = "meizob:zombie\nbta:bat\n"
SWAP = "eltret:letter\nhoseu:house\n"

pytestmark = pytest.mark.usefixtures("words_in_file_order")


async def test_meanings_by_slash_command(school):
    await school.start(MEANINGS)
    assert 'Unscramble the following letters to form a word. Type "?" for the meaning:' in school.last_text()
    assert sorted(scramble_in(school.last())) == sorted("opulence")

    asked = await school.guess(school.ana, "?")
    assert "The word means: great wealth" in said(asked) and asked.ephemeral
    wrong = await school.guess(school.ana, "rich")
    assert said(wrong).endswith("Wrong, try again") and wrong.ephemeral
    await school.guess(school.ana, "opulence")
    assert "ana: You got it! +89\nDo you want to continue [yes or no]" in school.last_text()

    await school.teacher.click(school.last(), label="No")
    assert "Goodbye!" in school.last_text()


async def test_pairs_by_button(school):
    await school.start(PAIRS)
    puzzle = school.last()
    assert "Scrambled\nScrambled word is:\n" in text_of(puzzle)
    assert scramble_in(puzzle) == "meizob"
    assert said(await school.answer(school.ana, puzzle, "bee")).endswith("Wrong answer. Try again!")
    await school.answer(school.ana, puzzle, "Zombie")
    assert "ana: You got it! +99\nAnother game? (Y/N)" in school.last_text()
    await school.teacher.click(school.last(), label="No")
    assert "Bye!" in school.last_text()


async def test_meaning_by_button(school):
    await school.start(MEANINGS)
    result = await school.ana.click(school.last(), label="Meaning")
    assert said(result).endswith("The word means: great wealth") and result.ephemeral


async def test_swap_by_slash_command_with_a_restart_between_swaps(school):
    await school.start(SWAP, mode="swap")
    assert "012345\neltret" in school.last_text()
    assert said(await school.guess(school.ana, "Elect")).endswith("Wrong answer! Please try to solve again!")
    assert "012345\nletret" in said(
        await school.ana.slash(school.channel, "scramble swap", first=0, second=1)
    )
    await school.restart()
    result = await school.ana.slash(school.channel, "scramble swap", first=3, second=5)
    assert "Congratulations! You solved the secret in 3 steps." in said(result)
    assert "ana: Congratulations!" in school.last_text()
    assert "3 steps · par 2" in school.last_text()


async def test_swap_by_tiles_with_a_restart_between_taps(school):
    await school.start(SWAP, mode="swap")
    opened = await school.ana.click(school.last(), label="My board")
    board = opened.response
    assert opened.ephemeral
    assert labels_of(board)[:6] == list("eltret")

    async def tap(index):
        return await school.ana.click(board, custom_id=buttons_of(board)[index].custom_id)

    await school.answer(school.ana, board, "Elect")
    assert "Wrong answer! Please try to solve again!" in text_of(board)
    await tap(0)
    await tap(1)
    assert labels_of(board)[:6] == list("letret")
    assert scramble_in((await school.ben.click(school.last(), label="My board")).response) == "eltret"
    await tap(3)
    await school.restart()
    await tap(5)
    assert "You solved the secret in 3 steps." in text_of(board)
    assert labels_of(board) == []


@pytest.mark.parametrize(
    ("content", "mode", "exchanges"),
    [
        (
            MEANINGS,
            "meanings",
            [
                ("?", "The word means: great wealth"),
                ("rich", "Wrong, try again"),
                ("opulence", "You got it! Do you want to continue [yes or no]"),
                ("maybe", "Please answer yes or no."),
                ("no", "Goodbye!"),
                ("hello", "No game is running here."),
            ],
        ),
        (
            PAIRS,
            "pairs",
            [
                ("bee", "Wrong answer. Try again!"),
                ("Zombie", "You got it! Another game? (Y/N)"),
                ("N", "Bye!"),
            ],
        ),
        (
            SWAP,
            "swap",
            [
                ("Elect", "Wrong answer! Please try to solve again!"),
                ("0 9", "Index 9 is out of range. Use 0 to 5."),
                ("2 2", "the same index twice"),
                ("0 x", '"x" is not a number'),
                ("0 1", "012345\nletret"),
                ("1, 3 5", "Congratulations! You solved the secret in 3 steps."),
                ("y", "01234\nhoseu"),
                ("house", "All words have been used"),
            ],
        ),
    ],
)
async def test_typing_in_a_dm(school, content, mode, exchanges):
    user = school.env.create_user("dee")
    await user.slash("scramble start", file=word_file(content), mode=mode)
    for typed, expected in exchanges:
        await user.send_dm(typed)
        assert expected in school.last_text(user.dm_channel)


@pytest.mark.parametrize(
    ("name", "prompt"),
    [
        ("mywords.txt", "Unscramble the"),
        ("halloween.txt", "Scrambled word is:"),
        ("words.txt", "Swap two letters"),
    ],
)
async def test_the_file_decides_the_mode(school, name, prompt):
    await school.start(file=sample(name))
    assert prompt in school.last_text()


async def test_a_file_is_played_to_its_end_without_a_repeat(school):
    words = sample("words.txt")[1].decode().split()
    await school.start(file=sample("words.txt"), mode="meanings")
    seen = []
    for _ in words:
        seen.append(answer_to(school.last(), words))
        await school.guess(school.ana, seen[-1])
        if len(seen) < len(words):
            await school.ben.click(school.last(), label="Yes")
    assert sorted(seen) == sorted(words)
    assert "All words have been used" in school.last_text()
    assert "🥇 ana 545" in school.last_text()

"""Release 8cd3065 posted embeds with plain rows of buttons. Those buttons work, and no card replaces them."""

import json

import discord
import pytest
from sqlalchemy import select

from bot.storage.tables.play import running_games
from tests.features.learning import MEANINGS, WORDS, begin_homework, listing, results_from
from tests.school import answer_to, labels_of, said, text_of

# Each label's `custom_id`, as that release wrote it.
IDS = {
    "Answer": "answer:{game}:{round}",
    "Meaning": "meaning:{game}:{round}",
    "Hint": "hint:{game}:{round}",
    "My board": "board:{game}:{round}",
    "Next": "next:{game}:{round}",
    "More time": "more_time:{game}:{round}",
    "Yes": "continue:{game}:{round}:1",
    "No": "continue:{game}:{round}:0",
    "Skip": "skip:{game}:{round}",
    "Stop": "homework_stop:{game}:{round}",
    "Quit": "leave:{game}:{round}",
    "first tile": "tile:{game}:{round}:0:-1",
    "second tile, with the first held": "tile:{game}:{round}:1:0",
    "Practise the words I missed": "missed:{game}",
}


@pytest.fixture(autouse=True)
def _no_embed_becomes_a_card(school):
    yield
    for message in school.channel.history(viewer=school.ana):
        if message.id in school.old_ids:
            assert not message.flags.components_v2


def old_parts(school, labels):
    (session,) = school.bot.services.sessions
    view = discord.ui.View(timeout=None)
    for label in labels:
        custom_id = IDS[label].format(game=session.id, round=session.game.round.number)
        view.add_item(discord.ui.Button(label=label, custom_id=custom_id))
    view.stop()
    return {"embed": discord.Embed(description="From the last release"), "view": view}


async def old_public(school, *labels):
    """Put such a message in place of the game's cards, store the game as that release did, and restart."""
    channel = school.bot.get_channel(school.channel.id)
    for card in school.public():
        await channel.get_partial_message(card.id).delete()
    message = await channel.send(**old_parts(school, labels))
    (row,) = await school.rows(select(running_games))
    state = {**json.loads(row.state), "message_id": message.id}
    del state["is_card"]
    encoded = json.dumps(state)
    change = running_games.update().values(
        state=encoded.encode() if isinstance(row.state, bytes) else encoded
    )
    await school.bot.services.database.write(lambda connection: connection.execute(change))
    school.old_ids = [message.id]
    await school.restart()
    return school.last()


async def old_private(school, *labels):
    """Send Ana such a message, and restart."""
    parts = old_parts(school, labels)

    async def send(interaction):
        await interaction.response.send_message(ephemeral=True, **parts)

    school.bot.actions.add(old_board=send)
    opener = discord.ui.View(timeout=None).add_item(discord.ui.Button(label="Open", custom_id="old_board"))
    opener.stop()
    sent = await school.bot.get_channel(school.channel.id).send(view=opener)
    message = (await school.ana.click(school.last(), label="Open")).response
    await sent.delete()
    school.old_ids = [message.id]
    await school.restart()
    return message


def edits_of(school, message):
    requests = school.env.http_requests
    return [each for each in requests if each.method == "PATCH" and str(message.id) in each.path]


async def test_a_puzzle(school):
    await school.start(listing(), rounds=2, seconds=30, answers="everyone")
    word = answer_to(school.last(), WORDS)
    puzzle = await old_public(school, "Answer", "Meaning", "Hint", "Next", "More time")
    assert MEANINGS[word] in said(await school.ana.click(puzzle, label="Meaning"))
    assert "Hint:" in said(await school.ana.click(puzzle, label="Hint"))
    assert "Wrong" in said(await school.answer(school.ana, puzzle, "zzz"))
    assert "You got it" in said(await school.answer(school.ana, puzzle, word))
    assert "more seconds" in said(await school.teacher.click(puzzle, label="More time"))
    await school.env.advance_time(55)  # into the last seconds, when a card's clock is redrawn
    await school.teacher.click(puzzle, label="Next")
    assert school.last().flags.components_v2
    assert f"The word was {word}" in school.last_text()
    assert "That word is over" in said(await school.ben.click(puzzle, label="Answer"))
    await school.env.advance_time(5)
    assert edits_of(school, puzzle) == []

    await school.restart()
    await school.guess(school.ben, "zzz")
    await school.env.advance_time(10)
    assert "1 answered" in school.last_text()


@pytest.mark.parametrize(("label", "then"), [("Yes", "Word 2"), ("No", "Goodbye")])
async def test_the_question(school, label, then):
    await school.start(listing())
    await school.guess(school.ana, answer_to(school.last(), WORDS))
    question = await old_public(school, "Yes", "No")
    await school.teacher.click(question, label=label)
    await school.env.advance_time(5)
    old, new = school.public()
    assert (text_of(old), labels_of(old)) == ("From the last release", [])
    assert then in text_of(new)


async def test_an_ending(school):
    await school.start(listing(["garden"]), rounds=1)
    await school.guess(school.ana, "zzz")
    await school.guess(school.cy, "gardn")
    await school.guess(school.ben, "garden")
    ending = await old_public(school, "Practise the words I missed")
    assert "now counts" in said(await school.teacher.slash(school.channel, "scramble accept", answer="gardn"))
    await school.env.advance_time(3600)
    practice = await school.ana.click(ending, label="Practise the words I missed")
    assert answer_to(practice.response, WORDS) == "garden"
    assert edits_of(school, ending) == []


async def test_a_swap_board(school):
    await school.start("agrden:garden\n", mode="swap", rounds=1)
    board = await old_private(school, "first tile", "second tile, with the first held", "My board", "Quit")
    assert "0 steps" in said(await school.ana.click(board, label="My board"))
    assert "now tap another" in said(await school.ana.click(board, label="first tile"))
    assert "in 1 step" in said(await school.ana.click(board, label="second tile, with the first held"))
    assert "That word is over" in said(await school.ana.click(board, label="first tile"))


async def test_quitting_a_swap_board(school):
    await school.start("agrden:garden\n", mode="swap", rounds=1)
    board = await old_private(school, "Quit")
    assert "You have quit" in said(await school.ana.click(board, label="Quit"))


async def test_a_homework_board(school):
    word = (await begin_homework(school, school.ana)).word
    board = await old_private(school, "Answer", "Meaning", "Hint", "Skip", "Stop")
    assert MEANINGS[word] in said(await school.ana.click(board, label="Meaning"))
    assert "Hint:" in said(await school.ana.click(board, label="Hint"))
    assert "Word 2 of 4" in said(await school.answer(school.ana, board, word))
    assert "That word is over" in said(await school.ana.click(board, label="Skip"))
    assert "place is saved" in said(await school.ana.click(board, label="Stop"))
    assert [(row.solved, row.hints) for row in await results_from(school, "homework")] == [(True, 1)]

"""Starting a game, where Discord itself would give something away or get in the way."""

import discord

from tests.school import said, text_of


async def test_a_start_with_a_file_is_answered_in_private(school):
    result = await school.start("meizob:zombie\nnot a pair:\n", challenge=True)
    assert all(message.ephemeral for message in (result.response, *result.followups))
    (puzzle,) = school.public()
    assert "Challenge: as many guesses as there are letters" in text_of(puzzle)
    assert not (await school.start(list="easy", channel=school.other_channel)).ephemeral


async def test_a_private_thread_that_the_bot_is_not_in_is_named_before_a_game_starts(school):
    denied = {school.guild.default_role: discord.PermissionOverwrite(manage_threads=False)}
    channel = school.guild.create_text_channel("groups", overwrites=denied)
    await school.env.settle()
    with school.env.time_context():
        made = await school.bot.get_channel(channel.id).create_thread(
            name="group", type=discord.ChannelType.private_thread
        )
        await made.add_user(discord.Object(school.ana.id))
    (thread,) = channel.threads
    assert "started" in said(await school.start(channel=thread, by=school.ana))
    await school.ana.slash(thread, "scramble stop")
    # Unlike simcord, Discord tells a bot only of the private threads that it can see.
    school.bot.get_guild(school.guild.id)._remove_thread(made)
    assert "Mention me here" in said(await school.start(channel=thread, by=school.ana))


async def test_the_answer_form_holds_all_the_letters_of_a_long_phrase(school):
    phrase = "a journey of a thousand miles begins with a single step"
    await school.start(f"word,meaning\n{phrase},start small", mode="meanings")
    scramble = text_of(school.last()).rpartition("# ")[2]
    assert len(scramble) == len(phrase)
    assert scramble in str((await school.ana.click(school.last(), label="Answer")).modal)

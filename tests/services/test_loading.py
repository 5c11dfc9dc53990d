async def test_stored_games_are_all_loaded_some_at_a_time(school, monkeypatch):
    monkeypatch.setattr("bot.services.sessions._LOADED_AT_ONCE", 2)
    for number in range(5):
        await school.start("pumpkin", channel=school.guild.create_text_channel(f"class-{number}"))
    before = {each.id: each.game.round for each in school.bot.services.sessions}
    await school.restart()
    assert len(before) == 5
    assert {each.id: each.game.round for each in school.bot.services.sessions} == before

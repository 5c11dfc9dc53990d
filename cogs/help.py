import discord

from bot.engine import scoring
from bot.engine.endless import VOTES_TO_SKIP
from bot.engine.modes import all_modes
from bot.ui import actions, replies
from bot.ui.access import channel_name, place_of, require_teacher
from bot.ui.cog import Cog
from bot.ui.replies import handled
from bot.ui.text import bold

_FOR_PLAYERS = """\
`/scramble start` begins a game:
{modes}

Press **Answer** or use `/scramble guess`. Stuck? Press **Meaning** or **Hint**.
`/scramble status` your board · also `meaning` `hint` `swap`
`/scramble skip` `stop` a game of your own
`/practice` your own words, in private
`/stats` `/leaderboard` how you are doing
`/wordlist list` what there is to play
`/privacy` your data"""
_FOR_ENDLESS = f"""\
The game in this channel never ends. Be first with the word: press **Answer**, or use `/scramble guess`.
Letters show as time passes, and a word waits until someone gets it.
Stuck? Press **Hint**, or **Vote to skip**: it takes {VOTES_TO_SKIP} votes, or all who are playing.
`/stats` `/leaderboard` how you are doing
`/practice` your own words, in private
`/privacy` your data"""
_FOR_TEACHERS = """\
`/scramble start` with a **file** and a **mode**; **answers: everyone** lets all score; **endless** never stops
`/scramble pause` `resume` `next` `skip` `moretime` `stop` set the pace
`/scramble accept` count a refused answer
`/wordlist upload` keep a list · `worksheet` print one
`/roster` who is in this class
`/match create` class against class
`/homework set` `/daily set` between lessons
`/report` what to reteach
`/leaderboard` `/season` a term's points
`/settings` role, hosts, channels, time zone
`/privacy erase` a student's data"""
_HOME = "For the class in {channel}.\n`/scramble help` brings these buttons back."
_BEYOND_HOME = "Commands do more, such as /daily, /settings, or /report on one student."


class Help(Cog):
    """`/scramble help`: one phone screen for a student, and a home with buttons for a teacher."""

    async def cog_load(self) -> None:
        self.add_subcommand("help", "How to play, and how points work", self.help)
        self.bot.actions.add(help=self._show, home=self._home, home_again=self._new_home)

    @handled
    async def help(self, interaction: discord.Interaction) -> None:
        await (
            self._home(interaction) if self.player(interaction).teacher else self._show(interaction, False)
        )

    async def _new_home(self, interaction: discord.Interaction) -> None:
        replies.leave_message(interaction)
        await self._home(interaction)

    async def _home(self, interaction: discord.Interaction) -> None:
        require_teacher(self.services, interaction)
        embed = discord.Embed(
            title="Scramble for teachers",
            description=_HOME.format(channel=bold(channel_name(interaction, place_of(interaction)[1]))),
            colour=discord.Colour.blurple(),
        )
        rows = self.bot.home.rows()
        rows[-1].append(actions.button("All commands", "help", 1))
        await replies.update(
            interaction, embeds=[embed.set_footer(text=_BEYOND_HOME)], view=actions.view(*rows)
        )

    async def _show(self, interaction: discord.Interaction, for_teachers: int) -> None:
        modes = "\n".join(f"- **{mode.name}**: {mode.summary}" for mode in all_modes().values())
        session = self.services.sessions.running_at(interaction.channel_id)
        is_endless = not for_teachers and session is not None and session.game.rules.endless
        for_players = _FOR_ENDLESS if is_endless else _FOR_PLAYERS.format(modes=modes)
        embed = discord.Embed(
            title="Commands for teachers" if for_teachers else "How to play Scramble",
            description=_FOR_TEACHERS if for_teachers else for_players,
            colour=discord.Colour.blurple(),
        )
        embed.add_field(name="Points", value=scoring.SUMMARY + f"\n{scoring.ENDLESS_SUMMARY}" * is_endless)
        buttons = [
            actions.button("Back", "home"),
            *[actions.button("For students", "help", 0)] * for_teachers,
        ]
        await replies.update(
            interaction, embeds=[embed], view=actions.view(buttons * self.player(interaction).teacher)
        )

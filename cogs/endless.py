from functools import partial

from bot.engine import moves
from bot.features.endless.service import SOURCE
from bot.features.endless.views import STYLE
from bot.ui.cog import Cog


class EndlessGames(Cog):
    """The games of `/scramble start endless:True`."""

    async def cog_load(self) -> None:
        self.bot.scenes.kinds[SOURCE] = STYLE
        self.bot.actions.add(vote_skip=partial(self.move_handler.ask, moves.VoteSkip))

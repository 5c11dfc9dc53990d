import discord
from discord import app_commands

from bot.engine import moves
from bot.engine.modes.swap import MODE
from bot.engine.state import Round
from bot.services.session import Session
from bot.translatable import translatable
from bot.ui.actions import Button, button
from bot.ui.cards.word import MOST_TILE_BUTTONS
from bot.ui.cog import ModeCog
from bot.ui.replies import handled

_ROW = 5  # Discord's limit
_NONE_HELD = -1


class Swap(ModeCog):
    """The swap game: a button for each letter, and `/scramble swap`."""

    mode = MODE
    colour = discord.Colour.teal()

    async def cog_load(self) -> None:
        await super().cog_load()
        self.add_subcommand("swap", translatable("Swap two letters on your board"), self.swap)
        self.bot.actions.add(tile=self._tile_pressed)

    def board_rows(
        self, session: Session, round_: Round, player_id: int, held: int | None
    ) -> list[list[Button]]:
        order = round_.tiles_for(player_id)
        if len(order) > MOST_TILE_BUTTONS:
            return []
        tiles = []
        for index, tile in enumerate(order):
            style = discord.ButtonStyle.success if index == held else discord.ButtonStyle.primary
            numbers = (session.id, round_.number, index, _NONE_HELD if held is None else held)
            tiles.append(button(tile, "tile", *numbers, style=style))
        # Rows of equal length look better than a lone letter under a full row.
        rows = -(-len(tiles) // _ROW)
        width = -(-len(tiles) // rows)
        return [tiles[at : at + width] for at in range(0, len(tiles), width)]

    @app_commands.describe(
        first=translatable("A letter's index, counted from 0"),
        second=translatable("The index to swap it with"),
    )
    @handled
    async def swap(self, interaction: discord.Interaction, first: int, second: int) -> None:
        session = self.move_handler.here(interaction)
        await self.move_handler.attempt(
            interaction, session, moves.Swap(first, second, player=self.player(interaction))
        )

    async def _tile_pressed(
        self, interaction: discord.Interaction, game_id: int, round_: int, index: int, held: int
    ) -> None:
        if held in (_NONE_HELD, index):
            if session := await self.move_handler.if_open(interaction, game_id, round_):
                await self.move_handler.show_board(
                    interaction, session, held=None if held == index else index
                )
        else:
            move = moves.Swap(held, index, player=self.player(interaction), round=round_)
            await self.move_handler.attempt(interaction, self.move_handler.named(game_id), move)

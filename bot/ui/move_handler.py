"""Plays a move that came by command or button, and answers the player in private."""

import discord
from msgspec.structs import replace

from bot.engine import moves
from bot.engine.attempts import TOO_LATE
from bot.engine.modes import all_modes
from bot.engine.moves import Outcome, Step
from bot.engine.state import Phase
from bot.errors import UserError
from bot.services.container import Services
from bot.services.session import Session
from bot.ui import replies
from bot.ui.access import place_of, player_of
from bot.ui.scenes import Scenes
from bot.ui.text import WORDING


def session_for(services: Services, channel_id: int, user_id: int) -> Session | None:
    """The game that a move naming none is for: the class's, else the player's own, else one beside them."""
    sessions = services.sessions
    return (
        sessions.running_at(channel_id)
        or sessions.running_at((channel_id, user_id))
        # One that has just ended comes first, so that a late answer does not count against another game.
        or sessions.at(channel_id)
        or next(iter(sessions.running_beside(channel_id)), None)
    )


def sent_before_puzzle(session: Session, discord_id: int) -> bool:
    # Discord's ids rise with its own clock, so this holds however wrong the host's clock is.
    return discord_id < (session.saved.message_id or 0)


class MoveHandler:
    """Finds the game that an interaction means, plays its move and replies."""

    def __init__(self, services: Services, scenes: Scenes) -> None:
        self._services = services
        self._scenes = scenes

    def find(self, interaction: discord.Interaction) -> Session | None:
        return session_for(self._services, place_of(interaction)[1], interaction.user.id)

    def here(self, interaction: discord.Interaction, *, running: bool = False) -> Session:
        session = self.find(interaction)
        if session is None or (running and session.game.over):
            raise UserError("No game is running here. Start one with /scramble start.")
        return session

    def named(self, game_id: int, open_round: int | None = None) -> Session:
        """The game that a button belongs to. With `open_round`, that word must still be open."""
        session = self._services.sessions.get(game_id)
        if session is None:
            raise UserError(
                "That game is over. Start another with /scramble start, or /practice on your own."
            )
        game = session.game
        if open_round is not None and (game.round.number != open_round or game.phase is not Phase.OPEN):
            raise UserError(TOO_LATE)
        return session

    async def play(self, interaction: discord.Interaction, session: Session, move: moves.Move) -> Step:
        return await self._services.sessions.play(session, move, interaction.id)

    async def ask(
        self, kind: type[moves.AskHint | moves.AskMeaning], interaction: discord.Interaction, *ids: int
    ) -> None:
        """Ask for help: by a command, or by a button with its game's id and its round."""
        session = self.named(ids[0]) if ids else self.here(interaction, running=True)
        move = kind(player=player_of(self._services, interaction), round=ids[1] if ids else None)
        await self.attempt(interaction, session, move)

    async def attempt(self, interaction: discord.Interaction, session: Session, move: moves.Attempt) -> None:
        if move.round is None and sent_before_puzzle(session, interaction.id):
            move = replace(move, before_puzzle=True)
        step = await self.play(interaction, session, move)
        note = WORDING.feedback(step, move.player.id)
        word_goes_on = step.outcome is not Outcome.RIGHT and step.round.ending is None
        if session.origin.owner_id is not None:
            await self.show_board(interaction, session, note=note if word_goes_on else "")
            return
        if step.outcome is Outcome.RIGHT:
            note = f"✅ {note} +{step.round.play_of(move.player.id).points}"
        on_board = (
            replies.is_from_private_message(interaction) and all_modes()[step.game.rules.mode].has_board
        )
        still_open = word_goes_on and session.game.round.number == step.round.number
        if still_open and (on_board or step.outcome is Outcome.SWAPPED):
            await self.show_board(interaction, session, note=note)
        elif on_board:
            await replies.update(interaction, note or TOO_LATE)
        else:
            await replies.reply(interaction, note or TOO_LATE)

    async def show_board(
        self, interaction: discord.Interaction, session: Session, *, note: str = "", held: int | None = None
    ) -> None:
        scene = self._scenes.board(session, interaction.user.id, note=note, held=held)
        await replies.update(interaction, embeds=scene.embeds, view=scene.view)

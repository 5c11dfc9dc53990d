"""The engine's two entry points: start a game, and map (state, move, now) to what follows."""

from collections.abc import Callable, Sequence
from typing import Any

from bot.engine import attempts, moves, pace
from bot.engine.deck import Deck
from bot.engine.moves import Move, Outcome, QuietRefusal, Refusal, Step
from bot.engine.state import SYSTEM, Game, Player, Rules
from bot.engine.turn import Turn, deal

_HANDLERS: dict[type[Move], Callable[[Turn, Any], Outcome | None]] = {
    moves.Guess: attempts.guess,
    moves.Swap: attempts.swap,
    moves.AskMeaning: attempts.ask_meaning,
    moves.AskHint: attempts.ask_hint,
    moves.Shuffle: attempts.shuffle,
    moves.Leave: attempts.leave,
    moves.Join: lambda turn, move: turn.admit(move.player),
    moves.Continue: pace.answer_question,
    moves.Skip: pace.next_word,
    moves.Next: pace.next_word,
    moves.Stop: pace.stop,
    moves.Abandon: pace.abandon,
    moves.Pause: pace.pause,
    moves.Resume: pace.resume,
    moves.MoreTime: pace.more_time,
    moves.Accept: pace.accept,
    moves.Delivered: pace.delivered,
    moves.Tick: pace.tick,
    moves.Downtime: pace.downtime,
    moves.Reveal: pace.reveal,
}

NOTHING_TO_SCRAMBLE = (
    "No word on this list can be scrambled: each is a single character, or would only spell another. "
    "Add longer words or a column of readings, or play it with reverse."
)
NOT_COUNTED = "Typed answers don't count in this game, as they would give the word away. Use the buttons."


def start(
    rules: Rules, deck: Deck, *, host: Player, seed: int, now: float, roster: Sequence[Player] = ()
) -> Game:
    dealt = deal(rules, deck, seed, drawn=0, number=1)
    if dealt is None:
        raise Refusal(NOTHING_TO_SCRAMBLE)
    turn = Turn(Game(rules, host.id, seed, *dealt, active_at=now), deck, now)
    for player in (host,) if rules.solo else roster:
        turn.admit(player)
    turn.new_scene()
    turn.open()
    return turn.game


def apply(game: Game, move: Move, deck: Deck, now: float) -> Step:
    """Play one move. A `Refusal` leaves the game as it was."""
    if isinstance(move, moves.Forget):
        game = pace.without_player(game, move.player_id)
        return Step(game, Outcome.DONE, game.round)
    turn = Turn(game, deck, now)
    by_person = move.player != SYSTEM
    # A right answer that was a moment late, and `accept`, still count after the game has ended.
    if game.over and not isinstance(move, moves.Attempt | moves.Accept):
        if by_person:
            raise QuietRefusal("This game is over. Start another with /scramble start.")
        return turn.result(Outcome.DONE)
    if by_person:
        turn.change(active_at=now)
    if isinstance(move, moves.Attempt):
        attempts.choose_round(turn, move)
        if move.in_public and game.rules.everyone:
            if turn.round.told_not_to_type:
                raise QuietRefusal(NOT_COUNTED)
            turn.change_round(told_not_to_type=True)
            return turn.result(Outcome.NOT_COUNTED)
        turn.admit(move.player)
    return turn.result(_HANDLERS[type(move)](turn, move) or Outcome.DONE)

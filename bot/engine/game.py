"""The engine's two entry points: start a game, and map (state, move, now) to what follows."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace

from bot.engine import attempts, endless, moves, pace
from bot.engine.dealing import deal
from bot.engine.lateness import is_right
from bot.engine.lists.deck import Deck
from bot.engine.modes import all_modes
from bot.engine.moves import Move, Outcome, QuietRefusal, Refusal, Step
from bot.engine.reasons import Reason
from bot.engine.state import SYSTEM, Game, Phase, Player, Round, Rules
from bot.engine.turn import Turn

_HANDLERS: dict[type[Move], Callable[[Turn, Any], Outcome | None]] = {
    moves.Guess: attempts.guess,
    moves.Swap: attempts.swap,
    moves.AskMeaning: attempts.ask_meaning,
    moves.AskHint: attempts.ask_hint,
    moves.Shuffle: attempts.shuffle,
    moves.VoteSkip: lambda turn, move: pace.next_word(turn, moves.Skip(player=move.player)),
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
_ENDLESS_HANDLERS = _HANDLERS | endless.HANDLERS


def start(
    rules: Rules,
    deck: Deck,
    *,
    host: Player,
    seed: int,
    now: float,
    roster: Sequence[Player] = (),
) -> Game:
    """Deal the first word. Raises a `Refusal` if the mode can play none of the deck's."""
    first, drawn = deal(rules, deck, seed, drawn=0, number=1)
    if first is None:
        raise all_modes()[rules.mode].why_unplayable(deck)
    turn = _turn(Game(rules, host.id, seed, first, drawn, now), deck, now)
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
    turn = _turn(game, deck, now)
    is_open = game.phase is Phase.OPEN
    try:
        outcome = _play(turn, move)
    except Refusal as refusal:
        if not (is_open and _gives_away(move, deck, game.round)):
            raise
        game = replace(game, round=replace(game.round, given_away=True))
        return Step(game, Outcome.DONE, game.round, refusal=refusal)
    if _gives_away(move, deck, turn.round):
        turn.change_round(given_away=True)
    return turn.result(outcome)


def _turn(game: Game, deck: Deck, now: float) -> Turn:
    return (endless.EndlessTurn if game.rules.endless else Turn)(game, deck, now)


def _gives_away(move: Move, deck: Deck, round_: Round) -> bool:
    if round_.given_away or not (isinstance(move, moves.Guess) and move.in_public):
        return False
    return is_right(deck, round_, move.text)


def _play(turn: Turn, move: Move) -> Outcome:
    game = turn.game
    by_person = move.player != SYSTEM
    # A right answer that was a moment late, and `accept`, still count after the game has ended.
    if game.over and not isinstance(move, moves.Attempt | moves.Accept):
        if by_person:
            raise QuietRefusal(Reason.GAME_OVER)
        return Outcome.DONE
    if by_person:
        turn.change(active_at=turn.now, quiet=False)
    if isinstance(move, moves.Attempt):
        attempts.choose_round(turn, move)
        if move.in_public and turn.round.is_answered_in_private(game.rules):
            if turn.round.told_not_to_type:
                raise QuietRefusal(Reason.TYPED_IN_PUBLIC)
            turn.change_round(told_not_to_type=True)
            return Outcome.NOT_COUNTED
        turn.admit(move.player)
    handlers = _ENDLESS_HANDLERS if game.rules.endless else _HANDLERS
    return handlers[type(move)](turn, move) or Outcome.DONE

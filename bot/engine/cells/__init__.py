"""A word's cell as a teacher wrote it: which part is scrambled, and which guesses are right.

Reading takes off the notes, splits what is left into alternatives, takes each one's article off and
spells out its endings. Where a cell is ambiguous it is read so that no right answer is refused.
"""

from bot.engine.cells.cell import Cell, as_written, read_cell
from bot.engine.cells.judging import Sieve, Verdict, judge, right_keys, sieve_of

__all__ = ["Cell", "Sieve", "Verdict", "as_written", "judge", "read_cell", "right_keys", "sieve_of"]

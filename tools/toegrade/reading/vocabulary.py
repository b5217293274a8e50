"""The words that are known by sight.

Words never decide alone. Those of an ending confirm what contrast shows, and those of a prompt
order the experiments. A program that uses none of them is still played and graded.
"""

from __future__ import annotations

import functools
import itertools
import re


class Words:
    """Words and phrases, listed with commas between them. A * stands for any letters.

    Case does not matter, nor how often a letter is doubled, nor what parts a phrase's words.
    """

    def __init__(self, listed: str) -> None:
        self.pattern = "|".join(_pattern(entry.strip()) for entry in listed.split(","))

    @functools.cached_property
    def _alone(self) -> re.Pattern[str]:
        return re.compile(rf"(?<![^\W\d_])(?:{self.pattern})(?![^\W\d_])", re.I)

    def __contains__(self, word: str) -> bool:
        return self._alone.fullmatch(word) is not None

    def found_in(self, text: str) -> bool:
        return self._alone.search(text) is not None


def _pattern(entry: str) -> str:
    wild = {"*": r"[^\W\d_]{0,20}", " ": r"[\W_]{1,4}"}
    return "".join(wild.get(letter, f"{letter}+") for letter, _ in itertools.groupby(entry))


# In an ending
WIN = Words("""win, wins, winz, winner, winners, winning, winned, won, victor*, champ*, triumph*,
    prevail*, beat, beats, defeats, conquer*, congrat*, gana*, ganó, gano, ganh*, venc*, gagn*,
    vainq*, gewin*, gewon*, sieg*, vinc*, vint*, wint, wygr*, kazan*, menang, pemenang, thắng,
    выигр*, побед*, перем*, *胜*, *赢*, *勝*, *승리*""")
LOSE = Words("lose, loses, lost, loser, pierde, perd*, verl*, проигр*, *输*, *負*")
TIE = Words("""tie, tied, draw, drawn, drew, cat, cats, stalemate*, deadlock*, standoff, empat*,
    nul, nulle, égalité, egalite, unentschieden, pareggio, gelijk*, remis, berabere, seri, hòa,
    ничья, нічия, дружба, *平局*, *무승부*, *引き分け*""")
NOT = Words("""no, not, none, nobody, noone, neither, without, never, cannot, both,
    everyone, nadie, ningu*, personne, niemand, kein*, nessun*, никто, нет""")
MAYBE = Words("can win, could win, may win, might win, still win, to win")
ERROR = Words("error*, fatal, invalid, exception, fail*, wrong")
# These add nothing to a verdict. With no others it is plain, and with only these there is none.
FILLER = Words("""the, a, an, is, has, have, was, it, its, s, game, match, round, player, one,
    end, ends, ended, in, result, over, finished, final, board, good, goodbye, bye, thank, thanks,
    you, for, play, playing, again, exit*, press, any, key, enter, to, continue""")
PLAYER = Words("player, p, user, jugador, jogador, joueur, spieler, giocatore, игрок, 玩家")

# In a prompt
SIZE = Words("""*size*, dimension*, grid, rows, columns, width, height, length, n, how big,
    how large, how wide""")
RUN = Words("in a row, to win")
PLACE = Words("row, col, column, move*, position*, coordinate*, turn, location")
CELL = Words("cell*, spot, square*, place*, box*, slot")
PAUSE = Words("""press enter, hit enter, enter key, press return, hit return, return key,
    press any, any key, enter to cont*, enter to start, enter to begin, enter to play""")
MARK = Words("symbol*, mark*, piece*, token, character, letter, x or o, o or x, x o, o x")
NAME = Words("*name*, who is, who are")
TWO_PEOPLE = Words("""two player*, 2 player*, many player*, of players, multiplayer, friend*,
    vs player, vs human, v player, pvp""")
DETOUR = Words("""computer, cpu, ai, a i, bot, single*, solo, one player, 1 player, quit, exit,
    leave, no, stop, end, rule*, help, instruc*, how to, score*, about""")

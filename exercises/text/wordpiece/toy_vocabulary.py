"""English words, and small vocabularies that offer more than one way to split each."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from random import Random

from exercises.text.wordpiece.splitting import INSIDE, UNKNOWN, bare, piece_of

DERIVED = """
un-lock-ed un-pack-ing un-fold-ed un-kind-ness un-break-able un-read-able un-load-ing un-fair-ly
un-think-able un-drink-able un-trust-ing un-hook-ed re-paint-ed re-build-ing re-print-ed re-heat-ing
re-fill-able re-load-ed re-start-ing re-plant-ed re-count-ing re-train-ed re-fresh-ing re-play-ed
pre-heat-ed pre-view-ing pre-cook-ed mis-read-ing mis-print-ed mis-spell-ing mis-trust-ful
dis-trust-ing dis-arm-ing dis-agree-ment dis-honest-ly over-cook-ed over-load-ing over-flow-ed
out-play-ed out-last-ing care-less-ly hope-ful-ness help-less-ness play-ful-ly cheer-ful-ness
fear-less-ly tooth-less-ness child-ish-ly fool-ish-ness thank-ful-ly taste-less-ly sleep-less-ness
dark-en-ing sharp-en-ers thick-en-ed bright-en-ing weight-less-ness grace-ful-ly boast-ful-ly
wish-ful-ly harm-less-ly spot-less-ly self-ish-ness sweet-en-ers short-en-ing pain-less-ly
""".split()
COMPOUNDS = """
sun-light rain-coat moon-beam tea-spoon book-shelf door-step foot-print snow-flake tooth-brush
hand-shake lamp-shade wind-mill sand-storm sea-shell cup-cake star-fish gold-smith hay-stack
horse-shoe pan-cake table-cloth water-fall week-night wheel-chair bath-robe bird-cage camp-fire
candle-stick cat-fish dish-cloth earth-worm farm-yard fire-wood grape-vine hair-brush honey-comb
key-chain mail-room milk-shake neck-lace note-book paint-brush rain-drop sail-boat shoe-lace
snow-storm sun-flower tea-cloth thumb-nail wrist-watch
""".split()


def whole(entry: str) -> str:
    return entry.replace("-", "")


def _cut(word: str, cuts: Sequence[int]) -> list[str]:
    return [piece_of(word, *ends) for ends in pairwise(sorted({0, *cuts, len(word)}))]


def _rival_splits(random: Random, entry: str) -> list[list[str]]:
    """Two splits of a word: by its morphemes, and with the cuts moved.

    The vocabulary gets both, so that knowing English does not give the answer.
    """
    word, cuts = whole(entry), list(accumulate(map(len, entry.split("-"))))[:-1]
    first = cuts[0] + random.choice([by for by in (-2, -1, -1, 1, 2) if cuts[0] + by > 1])
    later = [at for at in range(first + 2, min(first + 6, len(word))) if at not in cuts]
    return [_cut(word, cuts), _cut(word, [first, random.choice(later or [len(word)])])]


def _compound(random: Random, entry: str) -> list[str]:
    """The second part is an entry that can only start a word, and its end is a decoy."""
    first, second = entry.split("-")
    cuts = [len(first), len(first) + random.randint(2, len(second) - 2)]
    return [*_cut(whole(entry), cuts), second, INSIDE + second[1:]]


def _dead_end(random: Random, entry: str) -> list[str]:
    """The longer opening leads nowhere, though the shorter one would reach the end."""
    shorter, longer = sorted(_rival_splits(random, entry), key=lambda pieces: len(pieces[0]))
    return [*shorter, *longer[: random.randint(1, len(longer) - 1)]]


def draw_toy(random: Random, count: int, lowercase: bool) -> tuple[list[str], dict[str, int]]:
    """Words and their vocabulary.

    One word is a compound and one becomes [UNK]. The others can each be split in two ways, and one
    of them has a capital.
    """
    compound, (unknown, *others) = random.choice(COMPOUNDS), random.sample(DERIVED, count - 1)
    rivals = [_rival_splits(random, entry) for entry in others]
    pieces = {UNKNOWN, *_compound(random, compound), *_dead_end(random, unknown)}
    pieces.update(piece for splits in rivals for split in splits for piece in split)
    if not lowercase:
        pieces.add(min((split[0] for split in rivals[0]), key=len).capitalize())
    words = [whole(others[0]).capitalize(), *map(whole, [compound, unknown, *others[1:]])]
    ids = random.sample(range(1, len(pieces) + 1), len(pieces))
    return random.sample(words, count), dict(zip(sorted(pieces), ids, strict=True))


def in_reading_order(ids: dict[str, int]) -> dict[str, int]:
    def place(piece: str) -> tuple[bool, bool, str, str]:
        return piece == UNKNOWN, piece.startswith(INSIDE), bare(piece).lower(), piece

    return {piece: ids[piece] for piece in sorted(ids, key=place)}

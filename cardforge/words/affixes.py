"""Beginnings and endings that derive a word rather than compound it, and linking letters."""

from typing import NamedTuple


class Affixes(NamedTuple):
    prefixes: frozenset[str]
    """Never a part, though some are spelled like a word."""
    particles: frozenset[str]
    """A part in some words (`under|dog`) and a mere prefix in others (`understand`)."""
    suffixes: frozenset[str]
    """Never a part."""
    weak_endings: frozenset[str]
    """A part in some words (`ice|age`) and a mere ending in others (`bandage`)."""
    links: tuple[tuple[str, str], ...]
    """What a first part may end in, and what its base form has in that place."""
    plurals: tuple[str, ...]


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


AFFIXES = {
    "en": Affixes(
        prefixes=_set(
            """ab ac ad af al anti ap ar as be bi co col com de di dis em en es ex il im inter intra
            ir mis non ob per pre re semi sub sur trans tri un"""
        ),
        particles=_set(
            """after at back by con counter down for fore in off on out over pro super there under
            up with"""
        ),
        suffixes=_set(
            """ability ably ade al ally ance ary ate ation dom ed ee en ence ent er ers ery es ess
            est ette ful fully ial ian ible ic ical ier ies ify ily ine ing ings ion ions ise ish
            ism ist ists ite ity ive ize le ler less ling ly ment ments ness or ors ory ous ously ry
            sion ted ter tic ting tion tor ty ure"""
        ),
        weak_endings=_set(
            """able age ant ants ern hood ice ion kin led let like mental red ship some son ten ton
            ward wards wise"""
        ),
        links=(("", ""), ("s", "")),
        plurals=("s", "es"),
    ),
    "de": Affixes(
        prefixes=_set(
            """ab an anti be de dis emp ent er ex ge im in inter kom kon miss per prä pro re sub
            trans un ur ver zer zu"""
        ),
        particles=_set(
            """auf aus bei da dar durch ein entgegen fort gegen her heraus herein herum hin hinter
            los mit nach neben rück um unter voll vor voran voraus vorbei weg weiter wider wieder
            zurück zusammen zwischen über"""
        ),
        suffixes=_set(
            """bare barer bares barkeit chen chens de den der ell elle en enden er erei erin ern ers
            es ette haft hafte haftigkeit heit heiten ie ien ieren iert ierung ig ige igen ik in
            innen ion isch ische isierung ismus ist isten ität iv keit keiten lein ler lerin lich
            liche lichen lichkeit ling linge lose losigkeit ner nis nisse sal sam same samkeit
            schaft schaften sel ste sten ten ter tion tum ung ungen wärts"""
        ),
        weak_endings=_set(
            """ade age ant at bar ei eile end ende ente ere ern fach gen ion los mal ment mus mäßig
            tor weise"""
        ),
        links=(
            *(("", ""), ("s", ""), ("es", ""), ("n", ""), ("en", ""), ("e", ""), ("er", "")),
            *(("ens", ""), ("ns", ""), ("", "e"), ("", "en"), ("", "n"), ("e", "en"), ("s", "e")),
            *(("en", "a"), ("en", "um"), ("en", "us")),
        ),
        plurals=("e", "en", "n", "er", "s"),
    ),
}

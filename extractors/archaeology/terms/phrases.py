"""The keys under which a phrase may be listed: itself, and then less and less of what modifies its head."""

from collections.abc import Iterator

from sequela.extractors.grounding.spelling import word_set
from sequela.ontology.morphology import is_noun
from sequela.ontology.thesaurus import label_words, split_qualifier

_MOST_WORDS = 12
_AFTER_HEAD = word_set("of with from in for at on near containing bearing")
_PARTS = word_set("fragment frag piece portion part remains remnant trace site assemblage group type section stretch")
_PARTS |= word_set("sherd rim pair set number quantity collection series complex length")
_JOINERS = word_set("and or")
_MATERIALS = word_set(
    "alloy amber antler bone brass brick bronze ceramic clay copper drystone flint glass gold iron jet lead leather "
    "pewter shale silver steatite stone timber turf wood wooden"
)
# A noun before one of these tends to make another thing: an engine house is no dwelling, nor a pin head a head.
_LOOSE_HEADS = word_set("house park head point end post line base box plate bar stone work place ground hole mark way")


def keys_of(phrase: str) -> Iterator[str]:
    """The most specific first. Each ends in the head, so "bone pins" may be a pin and is never a bone."""
    bare, qualifier = split_qualifier(phrase)
    words = label_words(bare)
    if len(words) <= _MOST_WORDS:
        if qualifier:
            yield "".join((*words, *label_words(qualifier)))
            yield "".join((*label_words(qualifier), *words))
        yield from _keys(words)


def _keys(words: tuple[str, ...]) -> Iterator[str]:
    cut = next((at for at, word in enumerate(words) if at and word in _AFTER_HEAD), len(words))
    if cut < len(words):
        yield "".join(words)
    head, rest = words[:cut], words[cut + 1 :]
    if head and head[-1] in _PARTS:
        # "Axe fragment" and "fragment of an axe" are axes, though "architectural fragment" is a term itself.
        yield from ("".join(head[start:]) for start in range(len(head) - 1))
        yield from _keys(rest if rest and words[cut] == "of" else head[:-1])
        if head[-1] == "sherd" and not rest:
            yield "sherd"
        return
    for start in range(len(head)):
        # "Bank and ditch" is not a ditch, but "bronze and iron pins" cannot be told from it.
        if start and head[start - 1] in _JOINERS and start == len(head) - 1:
            return
        if start and start == len(head) - 1 and head[-1] in _LOOSE_HEADS and _is_compound(head[-2]):
            return
        yield "".join(head[start:])
        if not _MATERIALS.isdisjoint(head[start + 1 : -1]):  # "socketed bronze axe"
            yield "".join((*(word for word in head[start:-1] if word not in _MATERIALS), head[-1]))


def _is_compound(modifier: str) -> bool:
    return is_noun(modifier) and modifier not in _MATERIALS

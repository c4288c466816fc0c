import pytest

from sequela.ontology.morphology import is_noun, is_verb, noun_lemma, verb_lemma


def cases(text):
    return [case.split("/") for case in text.split()]


@pytest.mark.parametrize(
    ("word", "tag", "lemma"),
    cases("""
        found/VBD/find found/VB/found founded/VBD/found lay/VBD/lie lay/VBP/lay laid/VBN/lay fell/VBD/fall
        felled/VBN/fell wounded/VBN/wound wound/VBD/wind saw/VBD/see left/VBD/leave hit/VBD/hit shed/VBD/shed
        's/VBZ/be ’re/VBP/be 've/VBP/have was/VBD/be has/VBZ/have goes/VBZ/go dies/VBZ/die dying/VBG/die died/VBD/die
        denies/VBZ/deny denied/VBD/deny uses/VBZ/use passes/VBZ/pass hoping/VBG/hope hopping/VBG/hop singing/VBG/sing
        bring/VB/bring agreed/VBD/agree need/VBP/need freed/VBN/free fled/VBD/flee cancelled/VBN/cancel
        installed/VBN/install re-elected/VBN/re-elect co-wrote/VBD/co-write retook/VBD/retake tweeted/VBD/tweet
        KILLED/VBN/kill kills/VB/kill
    """),
)
def test_known_verbs(word, tag, lemma):
    assert verb_lemma(word, tag) == lemma


@pytest.mark.parametrize(
    ("word", "tag", "lemma"),
    cases("""
        doxxed/VBD/dox fracking/VBG/frack vaping/VBG/vape gamified/VBN/gamify tokenised/VBN/tokenise
        livestreams/VBZ/livestream deplatform/VB/deplatform zorbed/VBD/zorb
    """),
)
def test_unknown_verbs_go_by_their_spelling(word, tag, lemma):
    assert not is_verb(lemma)
    assert verb_lemma(word, tag) == lemma


@pytest.mark.parametrize(
    ("word", "tag", "lemma"),
    cases("""
        troops/NNS/troop people/NNS/person police/NNS/police crises/NNS/crisis bases/NNS/base lives/NNS/life
        children/NNS/child gunmen/NNS/gunman businessmen/NNS/businessman buses/NNS/bus crashes/NNS/crash cases/NNS/case
        bodies/NNS/body movies/NNS/movie series/NNS/series news/NN/news gas/NN/gas clerics/NNS/cleric taxes/NNS/tax
        airstrikes/NNS/airstrike by-elections/NNS/by-election cryptocurrencies/NNS/cryptocurrency paris/NNP/paris
    """),
)
def test_nouns(word, tag, lemma):
    assert noun_lemma(word, tag) == lemma


@pytest.mark.parametrize("word", ["", "-", "s", "ed", "ing", "re-", "-ed", "--s", "東京", "1990s"])
@pytest.mark.parametrize("tag", ["VBD", "VBG", "VBZ", "NNS", ""])
def test_odd_words_never_vanish(word, tag):
    assert bool(verb_lemma(word, tag)) == bool(noun_lemma(word, tag)) == bool(word)


def test_word_lists():
    assert is_verb("kill") and not is_verb("earthquake")
    assert is_noun("earthquake") and not is_noun("arrive") and not is_noun("kabul")

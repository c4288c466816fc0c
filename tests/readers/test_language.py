import pytest

from sample_files import read


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Nach dem Hochwasser wurden vierzig Häuser im Tal geräumt, sagte der Bürgermeister.", "de"),
        ("Une inondation a détruit quarante maisons dans la vallée, selon le maire.", "fr"),
        ("Una inundación destruyó cuarenta casas en el valle, según el alcalde.", "es"),
        ("Наводнение разрушило сорок домов в долине, сообщил мэр города.", "ru"),
        ("洪水で谷の家が四十軒壊れたと市長が話しました。", "ja"),
    ],
    ids=lambda value: value if len(value) == 2 else "",
)
def test_another_language_is_reported(text, language):
    (rejection,) = read({"text": text})[1]
    assert f"not English (it looks like {language!r})" in rejection.cause
    assert read({"text": text}, any_language=True)[0][0].text == text


@pytest.mark.parametrize(
    "text",
    [
        "Sarkozy, Ahmadinejad snub São Tomé",
        "Dún na nGall, Baile an Fheirtéaraigh; ogham frag., socketed axehead",
        "Qtly div 12 cts vs 10 cts prior; shr 1.2 dlrs, revs 40 mln",
        "Cu alloy palstave, unlooped, haft-flanged; NGR NT 251 735",
        "The minister said « nous ne sommes pas contents de la décision », and left the talks.",
        "1914",
    ],
    ids=lambda text: text[:12],
)
def test_names_jargon_and_quotations_pass(text):
    assert not read({"text": text})[1]

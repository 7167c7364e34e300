import subprocess
import sys

import pytest

from paote_allennlp.text.language import is_read_by, language_of, name_of_language

CASES = {
    "en": ["Crisp screen", "Super", "Ok", "Horrible", "Terrible service", "gr8 prodct"],
    "es": ["Muy bueno", "No funciona", "excelente producto"],
    "de": ["Sehr gut", "Bad war schmutzig"],
    "fr": ["Parfait", "Très déçu"],
    "pt": ["Produto bom", "Ótimo"],
    "it": ["Ottimo", "Pessimo prodotto"],
    "nl": ["Goed product", "Werkt niet"],
    "pl": ["Nie polecam", "Słaba jakość"],
    "ru": ["Отлично", "Samsung Galaxy S21 плохой"],
    "zh": ["很好", "质量差", "iPhone 15 Pro Max 的电池不耐用"],
    "ja": ["最高", "音質がいい"],
    "ko": ["좋아요"],
    "uk": ["Гарний готель але брудно в номері"],
    "sv": ["Rummet var litet och frukosten var kall"],
    "tr": ["Çok güzel ürün"],
    None: ["", "5 / 5 👍"],
}


@pytest.mark.parametrize("code, texts", CASES.items())
def test_even_a_short_review_has_its_language(code, texts):
    assert [language_of(text.split()) for text in texts] == [code] * len(texts)


def test_a_model_of_an_unlisted_language_keeps_what_is_in_doubt():
    assert language_of(["super", "produkt"], "cs") == "cs"
    assert language_of(["Das Zimmer war sauber aber das Frühstück war kalt"], "cs") == "de"


def test_which_model_reads_what():
    assert [is_read_by("en", code) for code in ("en", None, "de")] == [True, True, False]
    assert [is_read_by("mul", code) for code in ("en", "ja", "ko")] == [True, True, False]
    assert name_of_language("ko") == "Korean"


def test_english_loads_no_other_model_and_no_large_library():
    program = (
        "import sys; from paote_allennlp import Extractor; extractor = Extractor.load();"
        "extractor.extract(['Crisp screen.', \"Don't buy: $20 for a 2-day battery :(\", '', 'Ok']);"
        "assert not {'spacy', 'py3langid', 'torch', 'babel'} & sys.modules.keys();"
        "assert extractor._multilingual.cache_info().currsize == 0"
    )
    subprocess.run([sys.executable, "-c", program], check=True)

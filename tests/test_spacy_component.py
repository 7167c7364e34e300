import spacy
from spacy.tokens import DocBin

from paote_allennlp import Extractor
from tests.helpers import words_of


def test_the_spacy_component_and_a_pandas_frame(exports):
    import pandas

    from paote_allennlp import pair_rows

    texts = ["It came in a box.", "Good grip. Weak motor."]
    nlp = spacy.blank("en")
    nlp.add_pipe("paote", config={"model": str(exports("spanmlt"))})
    saved = DocBin(docs=nlp.pipe(texts), store_user_data=True)
    silent, doc = saved.get_docs(nlp.vocab)
    reviews = Extractor.load(exports("spanmlt")).extract(texts)
    assert not silent._.pairs
    assert [*doc._.pairs] == reviews[1].to_json()["pairs"]
    assert [span.text for span in doc.spans["aspects"]] == ["grip", "motor"]

    frame = pandas.DataFrame(pair_rows(reviews))
    assert [*zip(frame.aspect, frame.opinion, strict=True)] == words_of(reviews[1])
    assert [*frame.row] == [2, 2]

import csv
import gzip
import io
import json

import pytest

from paote_allennlp.corpora import catalogue
from paote_allennlp.corpora.formats import read_labelled
from paote_allennlp.errors import DataError
from paote_allennlp.evaluation.scoring import links
from tests.helpers import labelled, words_of

TEXT = "Not sturdy hinge pin , nice"
OPENER = {"Target": [["hinge", "pin"], ["11:16", "17:20"]], "Polarity": "Negative"}
SAMPLES = {
    "jsonl": json.dumps(labelled(TEXT, ("hinge pin", "Not sturdy")).to_json()) + "\n",
    "fan": "s_id\tsentence\ttarget_tags\topinion_words_tags\n"
    f"1\t{TEXT}\tNot\\O sturdy\\O hinge\\B pin\\I ,\\O nice\\O"
    "\tNot\\B sturdy\\I hinge\\O pin\\O ,\\O nice\\O\n",
    "chen": "Not\tB-P\nsturdy\tI-P\nhinge\tB-T\npin\tI-T\n,\tO\nnice\tB-P\n"
    "#Relations\n0\t2\t2\t4\n5\t6\t-1\t-1\n",
    "aste": f"{TEXT}####[([2, 3], [0, 1], 'NEG')]\n",
    "dmaste": f"{TEXT}####[([2, 3], [0, 1], 'NEG')]####Tools\n",
    "acos": f"{TEXT}\t2,4 DOOR#QUALITY 0 0,2\n",
    "opener": json.dumps(
        [
            {
                "sent_id": "1",
                "text": TEXT,
                "opinions": [OPENER | {"Polar_expression": [[], ["0:10"]]}],
            }
        ]
    ),
}
SAVINGS = {
    "plain": lambda text: text.encode(),
    "Windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "empty rows": lambda text: f"\n{text}\n \n".encode(),
}


def read(tmp_path, content, name="data.txt"):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_labelled(tmp_path / name)


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("name", SAMPLES)
def test_each_format_gives_the_same_record(tmp_path, name, saving):
    (review,) = read(tmp_path, SAVINGS[saving](SAMPLES[name]))
    assert review.text == TEXT
    assert links(review) == links(labelled(TEXT, ("hinge pin", "Not sturdy")))
    assert review.pairs[0].polarity == (None if name in ("jsonl", "fan", "chen") else "negative")


def test_chen_keeps_unpaired_terms_and_splits_sentences(tmp_path):
    first, second = read(tmp_path, SAMPLES["chen"] + "\nFine\tO\n#Relations\n")
    assert [term.text for term in first.opinions] == ["Not sturdy", "nice"]
    assert (second.text, second.pairs) == ("Fine", ())


def test_fan_joins_rows_that_are_apart(tmp_path):
    rows = ["1\ta b c\ta\\B b\\O c\\O\ta\\O b\\B c\\O", "2\td\td\\B\td\\B"]
    rows += ["1\ta b c\ta\\O b\\O x\\B\ta\\O b\\B c\\O", rows[0]]
    first, _ = read(tmp_path, "\n".join([SAMPLES["fan"].splitlines()[0], *rows]))
    assert words_of(first) == [("a", "b"), ("c", "b")]


@pytest.mark.parametrize("separator", "\t,;")
@pytest.mark.parametrize("quoting", [csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
def test_fan_as_a_spreadsheet_saves_it(tmp_path, separator, quoting):
    header, row = (line.split("\t")[::-1] for line in SAMPLES["fan"].splitlines())
    rows = [["My labels"], [*map(str.upper, header), "Note"], [""] * 5, [*row, "ok"]]
    csv.writer(saved := io.StringIO(), delimiter=separator, quoting=quoting).writerows(rows)
    assert read(tmp_path, saved.getvalue()) == read(tmp_path, SAMPLES["fan"])


def test_dmaste_has_ranges_and_implicit_aspects(tmp_path):
    (review,) = read(tmp_path, "It broke in days####[([-1], [1, 3], 'NEG')]####Tools")
    assert words_of(review) == [(None, "broke in days")]


def test_acos_has_categories_and_implicit_opinions(tmp_path):
    (review,) = read(tmp_path, "a lid\t1,2 POT#GENERAL 1 -1,-1")
    assert (words_of(review), review.pairs[0].category) == ([("lid", None)], "POT#GENERAL")


def test_wang_has_terms_but_no_pairs(tmp_path):
    for name, line in {"sentence": "good lid seal", "target": "0 1 2", "opinion": "1 0 0"}.items():
        (tmp_path / f"{name}.txt").write_text(line)
    (review,) = read_labelled(tmp_path)
    assert (review.aspects[0].text, review.opinions[0].text) == ("lid seal", "good")
    assert review.pairs is None
    (tmp_path / "target.txt").write_text("0 1")
    with pytest.raises(DataError, match=r"target\.txt, line 1: there are 2 tags for 3 words"):
        read_labelled(tmp_path)


@pytest.mark.parametrize(
    "name, line, message",
    [
        ("jsonl", '{"text": ', "line 2: not valid JSON"),
        ("jsonl", "[" * 100_000, "line 2: the JSON is nested too deeply"),
        ("jsonl", '{"text": "caf\udce9", "pairs": []}', "line 2: the line is not UTF-8"),
        ("fan", "2\ta b\ta\\B", "line 3: expected 4 columns"),
        ("fan", "2\ta\ta\\X\ta\\O", "line 3: the tag 'X'"),
        ("chen", "0\t2\t2\t9", "line 10: words 2:9 do not fit"),
        ("chen", "word\tB-X", "line 10: .* is neither"),
        ("chen", "cut\tO\n\nnext\tO\n#Relations", "line 10: the sentence has no #Relations"),
        ("aste", "a####[([0], [0], 'GOOD')]", "line 2: expected text####"),
        ("acos", "A title", "line 2: the line has no tab and quad"),
        ("acos", "a\t0,1 X", "line 2: '0,1 X' is not a quad"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_malformed_file_gets_its_name_line_and_cause(tmp_path, name, line, message):
    with pytest.raises(DataError, match=rf"data\.txt, {message}"):
        read(tmp_path, (SAMPLES[name] + line).encode(errors="surrogateescape"))


def test_gzip_is_read_and_a_cut_one_refused(tmp_path):
    content = gzip.compress(SAMPLES["jsonl"].encode())
    assert read(tmp_path, content, "data.jsonl.gz")[0].text == TEXT
    with pytest.raises(DataError, match="is damaged"):
        read(tmp_path, content[:-12], "data.jsonl.gz")


@pytest.mark.parametrize(
    "benchmark_name, train, test",
    [
        ("fan2019/14lap", (1151, 1626, 1871), (343, 481, 565)),
        ("fan2019/14res", (1625, 2639, 3062), (500, 864, 1030)),
        ("fan2019/15res", (754, 1076, 1277), (325, 436, 493)),
        ("fan2019/16res", (1079, 1512, 1770), (328, 456, 524)),
        ("chen2020/14lap", (3045, 2359, 1535), (800, 653, 380)),
        ("chen2020/14res", (3041, 3693, 2809), (800, 1134, 936)),
        ("chen2020/15res", (1315, 1205, 1231), (685, 542, 516)),
    ],
)
def test_published_counts(benchmarks, benchmark_name, train, test):
    for split, counts in {"train": train, "test": test}.items():
        reviews = read_labelled(catalogue.fetch(benchmark_name, split))
        aspects, pairs = sum(len(r.aspects) for r in reviews), sum(len(links(r)) for r in reviews)
        assert (len(reviews), aspects, pairs) == counts


@pytest.mark.parametrize(
    "name", [name for name in catalogue.BENCHMARKS if name.startswith(("aste", "dmaste", "acos"))]
)
def test_one_review_for_each_line_of_a_benchmark(benchmarks, name):
    for split in ("train", "dev", "test"):
        path = catalogue.fetch(name, split)
        assert len(read_labelled(path)) == len(path.read_bytes().splitlines())

import pytest

from paote_allennlp.recipes.reporting import ReportOptions, mention_table
from tests.helpers import write_rows
from tests.report.reviews import fault, numbered, report_of, review, said


@pytest.fixture
def placed(tmp_path):
    """Gives a column of the rows behind a report on these pairs, each in a review of its own."""

    def placed(column, *pairs, topics=""):
        (tmp_path / "topics.toml").write_text(topics)
        path = write_rows(tmp_path / "in.jsonl", numbered(map(said, pairs)))
        return mention_table([path], ReportOptions(topics=tmp_path / "topics.toml"))[
            column
        ].to_list()

    return placed


def test_the_theme_is_the_category_whatever_the_list(placed):
    pairs = fault(None, "keeps falling out", "fit"), fault("soup", "cold", "FOOD#QUALITY")
    assert placed("theme", *pairs) == ["fit", "FOOD#QUALITY"]


def test_a_pair_without_a_category_gets_the_nearest_theme(placed):
    pairs = [
        *(fault(None, "cannot sign in"), fault("battery", "drains"), fault("waiter", "rude")),
        *(fault(None, "billed me twice"), ("app", "love", "positive")),
    ]
    assert placed("theme", *pairs) == ["login", "battery", "staff", "billing", "overall"]


def test_another_language_without_categories_is_grouped_by_topic():
    text = "La habitación estaba muy sucia y nadie vino a limpiarla durante toda la semana."
    report = report_of([review(text, fault("habitación", "sucia"))])
    assert [theme["name"] for theme in report["themes"]] == ["habitación"]


def test_wordings_merge_by_meaning_and_the_commonest_names_them():
    wordings = {
        "login": ["cannot log in"] * 3
        + ["can't sign in", "unable to login", "keeps logging me out"],
        "billing": ["charged twice"] * 2 + ["billed me twice"],
        "overall": ["awful"] * 9,
        "reliability": ["does not work"] * 9,
    }
    rows = [said(fault(None, words, theme)) for theme, own in wordings.items() for words in own]
    report = report_of(rows)
    assert [(p["theme"], p["name"], p["reviews"]) for p in report["problems"]] == [
        ("login", "cannot log in", 5),
        ("billing", "charged twice", 3),
        ("login", "keeps logging me out", 1),
    ]
    assert [theme["name"] for theme in report["themes"]] == ["reliability", "login", "billing"]
    assert report["verdicts"]["negative"]["reviews"] == 9


@pytest.mark.parametrize(
    ("aspect", "one", "other", "theme"),
    [
        ("sleeves", "too long", "too short", "fit"),
        (None, "runs large", "runs small", "fit"),
        ("room", "too hot", "too cold", "temperature"),
        ("mattress", "too firm", "too soft", "comfort"),
        ("speaker", "too loud", "not loud enough", "sound"),
    ],
)
def test_opposites_stay_apart(placed, aspect, one, other, theme):
    assert len({*placed("problem", fault(aspect, one, theme), fault(aspect, other, theme))}) == 2


def test_mere_blame_is_no_problem_but_a_named_failure_is(placed):
    pairs = fault("support", "awful", "support"), fault("heating", "not working", "temperature")
    assert placed("problem", *pairs) == [None, "heating not working"]


def test_the_products_own_name_is_no_problem_and_no_theme():
    rows = [said(("gizmo", "great", "positive", "overall"))] * 6
    rows += [said(fault("gizmo", "crashes", "crashes"))] * 2 + [
        said(fault(None, "crashes", "crashes"))
    ]
    rows += [said(fault("gizmo", "confusing", "ease of use"))] * 12
    report = report_of(rows)
    assert [(p["name"], p["reviews"]) for p in report["problems"]] == [
        ("confusing", 12),
        ("crashes", 3),
    ]
    assert [theme["name"] for theme in report["themes"]] == ["ease of use", "crashes"]
    assert [(t["topic"], t["is_product"]) for t in report["topics"]] == [
        ("gizmo", True),
        ("", False),
    ]


def test_a_large_topic_that_the_list_lacks_becomes_a_theme(placed):
    zippers = [fault("zipper", "sticks", "design"), fault("zippers", "awkward", "ease of use")] * 6
    others = [fault("lid", "loose", "design"), *[("works", "well", "positive", "performance")] * 12]
    assert placed("theme", *zippers, *others) == ["zipper"] * 12 + ["design"] + ["performance"] * 12


def test_a_users_themes_are_matched_by_meaning(placed):
    topics = """hide = ["parcel"]
    [themes]
    "Money matters" = ["charged twice", "wrong amount on my invoice", "unexpected charge"]
    Access = ["cannot log in", "forgot password does not work", "locked out"]
    """
    pairs = [
        *(fault(None, "billed me again", "billing"), fault("sign-in", "fails", "login")),
        *(fault("battery", "drains", "battery"), fault("parcel", "late", "delivery")),
        (None, "love it", "positive", "overall"),
    ]
    assert placed("theme", *pairs, topics=topics) == [
        "Money matters",
        "Access",
        "battery",
        "overall",
    ]


@pytest.mark.parametrize(
    ("topics", "message"),
    [
        ('[themes]\nBattery life = ["dies"]', "needs quotes"),
        ('[themes]\nPower = "dies"', "themes.Power: Input should be a valid list"),
        ('[theme]\nPower = ["dies"]', "theme: Extra inputs"),
    ],
)
def test_a_faulty_file_of_topics_is_refused(placed, topics, message):
    with pytest.raises(ValueError, match=message):
        placed("theme", fault("lid", "loose"), topics=topics)


def test_requests_are_grouped_by_what_is_wanted():
    def wish(text, aspect, opinion):
        return review(text, fault(aspect, opinion, "interface"), request=True)

    rows = [wish("Please add dark mode.", "dark mode", "Please add")] * 2 + [
        wish("I wish it had a dark mode.", "dark mode", "wish it had"),
        wish("Please add bigger fonts.", "bigger fonts", "Please add"),
        said(fault("menus", "confusing", "interface")),
    ]
    report = report_of(rows)
    assert [(r["name"], r["reviews"]) for r in report["requests"]] == [
        ("please add dark mode", 3),
        ("please add bigger fonts", 1),
    ]
    assert [problem["name"] for problem in report["problems"]] == ["menus confusing"]


def test_foreign_problems_merge_only_by_their_spelling(tmp_path):
    said_in = {
        "es": [
            ("habitación", "sucia"),
            ("la habitación", "sucia"),
            ("moqueta", "manchada"),
            ("aseo", "pésimo"),
        ],
        "zh": [("房间", "脏"), ("地毯", "发霉"), ("房间", "脏")],
    }
    rows = [
        said(fault(*p, "cleanliness"), language=code) for code, own in said_in.items() for p in own
    ]
    problems = {p["name"]: p["reviews"] for p in report_of(numbered(rows))["problems"]}
    assert problems == {"habitación sucia": 2, "moqueta manchada": 1, "房间 脏": 2, "地毯 发霉": 1}


def test_a_foreign_pair_joins_an_own_theme_by_an_example_or_with_its_category(tmp_path):
    rows = [
        said(fault("battery", "drains", "battery"), language="en"),
        said(fault("Akku", "schnell leer", "battery"), language="de"),
        *[said(fault("Scharnier", "bricht", "design"), language="de")] * 12,
        said(fault("Deckel", "klemmt", "design"), language="de"),
    ]
    (topics := tmp_path / "topics.toml").write_text(
        '[themes]\nPower = ["battery"]\nLid = ["Deckel"]'
    )
    table = mention_table(
        [write_rows(tmp_path / "in.jsonl", numbered(rows))], ReportOptions(topics=topics)
    )
    assert table["theme"].to_list() == ["Power", "Power", *["design"] * 12, "Lid"]

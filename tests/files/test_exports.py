"""The exports that people have, under each one's own column names."""

import json
import zipfile

import pytest

from paote_allennlp.errors import DataError
from paote_allennlp.files import inputs
from tests.files.reading import read, texts

TEXT, DAY = "The sync is slow.", "2025-04-05"
ROW = {"id": "r7", "text": TEXT, "rating": 2, "date": DAY}


def label(value):
    return {"label": value}


EXPORTS = {
    "play_scraper.csv": (
        "reviewId,userName,content,score,thumbsUpCount,at,replyContent,repliedAt\n"
        f"r7,Bo,{TEXT},2,40,{DAY},We are on it.,2025-05-05\n",
        ROW,
    ),
    "trustpilot.csv": (
        "Review Id,Review Created (UTC),Review Username,Review Title,Review Content,Review Stars\n"
        f"r7,{DAY},Bo,Hm,{TEXT},2\n",
        ROW,
    ),
    "yotpo.csv": (
        "Review ID,Review Creation Date,Review Score,Review Title,Review Content,Product ID\n"
        f"r7,{DAY},2,Hm,{TEXT},p\n",
        ROW | {"product": "p"},
    ),
    "amazon.tsv": (
        "review_id\tproduct_id\tproduct_title\tstar_rating\treview_headline\treview_body\t"
        f'review_date\nr7\tp\t"Pro" hub\t2\tHm\t{TEXT}\t{DAY}\n',
        ROW | {"product": "p"},
    ),
    "scraper.csv": (
        f"reviewTitle,reviewDescription,Rating (1-5),reviewedIn\nHm,{TEXT},2,{DAY}\n",
        {"text": TEXT, "rating": 2, "date": DAY},
    ),
    "booking.csv": (
        "Review_Date,Average_Score,Hotel_Name,Negative_Review,Review_Total_Negative_Word_Counts,"
        f"Positive_Review,Reviewer_Score\n{DAY},8.1,p, thin walls ,3,No Positive,6.3\n",
        {"text": "thin walls ", "product": "p", "rating": 6.3, "date": DAY},
    ),
    "app_store_connect.json": (
        {
            "data": [
                {
                    "type": "customerReviews",
                    "id": "r7",
                    "attributes": {"rating": 2, "title": "Hm", "body": TEXT, "createdDate": DAY},
                }
            ],
            "included": [{"id": "a1", "attributes": {"responseBody": "We are on it."}}],
        },
        ROW,
    ),
    "app_store_feed.json": (
        {
            "feed": {
                "entry": [
                    {
                        "author": {"name": label("Bo")},
                        "updated": label(DAY),
                        "im:rating": label("2"),
                        "id": label("r7"),
                        "content": {"label": TEXT, "attributes": {"type": "text"}},
                    }
                ],
                "link": [{"attributes": {"rel": "self"}}],
            }
        },
        ROW | {"rating": "2"},
    ),
    "takeout.json": (
        {
            "reviews": [
                {
                    "reviewer": {"displayName": "Bo"},
                    "starRating": "TWO",
                    "comment": TEXT,
                    "createTime": DAY,
                    "reviewReply": {"comment": "We are on it."},
                }
            ]
        },
        {"text": TEXT, "rating": "TWO", "date": DAY},
    ),
    "steam.json": (
        {
            "success": 1,
            "reviews": [
                {
                    "recommendationid": "r7",
                    "author": {"steamid": "76"},
                    "review": TEXT,
                    "timestamp_created": 1743850000,
                    "comment_count": 3,
                }
            ],
        },
        {"id": "r7", "text": TEXT, "date": DAY},
    ),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_needs_no_option(tmp_path, name):
    content, row = EXPORTS[name]
    content = content if isinstance(content, str) else json.dumps(content)
    assert read(tmp_path / name, content) == [row]


@pytest.mark.parametrize(
    "content, encoding, advice, works",
    [
        (f"Durée,review\n1,{TEXT}".encode("cp1252"), None, "line 1: .*--encoding cp1252", "cp1252"),
        (f"review\n{TEXT}".encode("utf-16-le"), "utf-16", "--encoding utf-16-le", "utf-16-le"),
    ],
)
def test_a_wrong_encoding_names_the_one_that_works(tmp_path, content, encoding, advice, works):
    with pytest.raises(DataError, match=advice):
        read(tmp_path / "in.csv", content, encoding=encoding)
    assert texts(tmp_path / "in.csv", encoding=works) == [TEXT]


@pytest.mark.parametrize("name", ["in.xls", "in.xlsx", "in.csv"])
def test_an_old_workbook_says_how_to_save_it(tmp_path, name):
    with pytest.raises(DataError, match=r"\.xls\b.*save it as .*\.xlsx or as CSV"):
        read(tmp_path / name, b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504))


def test_a_zip_archive_says_to_unpack_it(tmp_path):
    with zipfile.ZipFile(tmp_path / "in.zip", "w") as archive:
        archive.writestr("admin.jsonl", json.dumps(ROW))
    with pytest.raises(DataError, match="is a zip archive; unpack it"):
        read(tmp_path / "in.zip")


def test_a_folders_readme_is_no_review_and_no_file_is_read_twice(tmp_path):
    for name in ("README.txt", "LICENSE.txt", "readers.txt"):
        (tmp_path / name).write_text(TEXT)
    assert inputs.files_in([tmp_path, tmp_path / "readers.txt"]) == [tmp_path / "readers.txt"]

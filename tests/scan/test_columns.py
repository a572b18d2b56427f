"""The wrong column is never scanned in silence."""

import pytest

from muted.scan import ColumnError, read_labelled

POSTS = [f"This is what I think of part {number}" for number in range(12)]


def table(header, row, title=""):
    return f"{title}{header}\n" + "".join(row.format(post=post, n=n) + "\n" for n, post in enumerate(POSTS))


@pytest.mark.parametrize(
    "title",
    [
        "Comments,,,Exported 1 April 2025\n\n",
        "Comments,2025-04-01,,\n",
        "Comments,Date:,2025-04-01,\n",
        "Kommentare,Gartenverein,,\nStand: 01.04.2025,,,\n,,,\n",
        "User comments,March,2025,final\n",
        "Export,Gartenverein,,\n\n",
    ],
)
@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("id,author,date,comment", "00{n},Zoë,2025-03-01,{post}"),
        ("author,id,date,blurb", "Zoë,00{n},2025-03-01,{post}"),
        ("id,text", "a{n},{post}"),
    ],
)
def test_a_title_is_not_taken_for_the_header(save, read, title, header, row):
    assert [row.text for row in read(save(table(header, row, title)))] == POSTS


@pytest.mark.parametrize("line_end", ["\n", "\n\n"])
def test_a_row_of_data_is_not_taken_for_the_header(save, read, line_end):
    rows = read(save(line_end.join(["kind,who,text", "post,ann,hello", "comment,user,hi", "message,author,ok"])))
    assert [row.text for row in rows] == ["hello", "hi", "ok"]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("post,reply", "Our new opening hours,{post}"),
        ("post,reply", "{post},idiot"),
        ("post,Antwort", "{post},"),
        ("title,body", "What about number {n} then,{post}"),
        ("message,details", "New report,{post}"),
        ("コメント,備考", "いいですね{n},お前は本当に馬鹿だな{n}"),
        ("question,remark", "Why is it {n} again,{post}"),
    ],
)
def test_several_columns_of_prose_are_asked_about(save, read, header, row):
    first, second = header.split(",")
    path = save(table(f"id,{header}", "{n}," + row))
    with pytest.raises(ColumnError, match=f"hold text: '{first}', '{second}'"):
        read(path)
    assert list(read(path, column=[first, second.upper()])[0].texts) == [first, second]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("id,post,blurb", "{n},https://example.org/{n},{post}"),
        ("id,comment,blurb", "{n},c_10{n},{post}"),
        ("author,text", "Juan de la Cruz {n},{post}"),
        ("video,text", "How to grow tomatoes,{post}"),
        ("sent,text", "Mon Mar 04 10:00:{n} UTC 2024,{post}"),
        ("replies,city,text", "{n},New York{n},{post}"),
        ("text,muted_masked", "{post},*{post}"),
    ],
)
def test_what_holds_no_posts_does_not_compete(save, read, header, row):
    assert [row.text for row in read(save(table(header, row)))] == POSTS


def test_values_alone_choose_no_column_where_the_header_may_be_the_first_post(save, read):
    with pytest.raises(ColumnError, match="--no-header"):
        read(save(table("ann,idiot", "ben,{post}")))


def test_a_column_that_is_read_for_something_else_does_not_compete(save, read):
    path = save(table("text,claim,label", "{post},group {n} is lazy,1"))
    assert [row.text for row in read(path, other_columns=("Claim",))] == POSTS
    assert read_labelled(path, "text")[0] == (POSTS[0], True)

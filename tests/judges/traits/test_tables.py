import io

import numpy as np
import pytest

from judges.traits.precomputed import read_features
from judges.traits.tables import read_table
from turinggame.core.errors import Invalid

CLEAN = "id,label,speaker,fillers,written_style\na,human,ann,5,4\na,human,ann,3,\nb,machine,bot,1,2\n"
SAID = {
    "a": (True, "ann", {"imported": {"fillers": [5, 3], "written_style": [4]}}),
    "b": (False, "bot", {"imported": {"fillers": [1], "written_style": [2]}}),
}


@pytest.fixture
def saved(tmp_path):
    def save(content, name="table.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


def said_in(*paths):
    return {key: (row.human, row.speaker, row.ratings) for key, row in read_table(*paths).rows.items()}


def npz(**arrays):
    np.savez(file := io.BytesIO(), **arrays)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace(",", ";").replace("\n", "\r\n"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "Our ratings\n\n"
        + CLEAN.replace("\n", "\n,,,,\n").replace(",5,", ", 5.0 ,").replace("3,\n", "3,N/A\n"),
        CLEAN.replace(
            "id,label,speaker,fillers,written_style", "File,Label,Speaker ID,FILLERS,Casual style (1-5)"
        ),
        CLEAN.replace("human", "TRUE").replace("machine", "0").replace("label", "is_human"),
        "id,label,speaker,trait,rating\na,human,ann,fillers,5\na,,,Written style,4\na,,,fillers,3\n"
        "b,pseudo-human,bot,fillers,1\n./b,,,written_style,2",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(saved, content):
    assert said_in(saved(content)) == SAID


def test_tables_are_joined_by_id_and_a_models_ratings_stay_apart(saved):
    extra = saved("id,rated_by,fillers,filers\nb,model,4,2\n", "model.csv")
    table = read_table(saved(CLEAN), extra)
    assert table.rows["b"].ratings == SAID["b"][2] | {"model": {"fillers": [4]}}
    assert table.ignored_columns == ["filers"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "c,human,cat,6,1", "Line 5 .* fillers is '6'"),
        (CLEAN + "c,human,cat,3.5,1", "Line 5 .* whole number"),
        (CLEAN + "c,1,cat,3,1", "Line 5 .* `is_human`"),
        (CLEAN + "a,machine,ann,3,1", "Line 5 .* label differs"),
        (CLEAN + ",human,cat,3,1", "Line 5 .* no id"),
        (CLEAN + "c,human,cat,3,1,1", "Line 5 .* more cells"),
        (CLEAN + 'c,human,"cat,3,1\nd,human,dan,1,1', "Line 5 .* quote"),
        ("id,trait,rating\na,charm,3", "Line 2 .* no trait called 'charm'"),
        ("id,rated_by,fillers\na,players,3", "Line 2 .* imported or model"),
        ("id,sycophancy,Own mind\na,3,3", "two columns for `sycophancy`"),
        ("a,5,4\nb,1,2", "needs a header"),
        ("id,fillers\n", "no rows"),
        ("", "empty"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(saved, content, message):
    with pytest.raises(Invalid, match=message):
        read_table(saved(content))


@pytest.mark.parametrize(
    ("content", "ids"),
    [
        (npz(features=[[0.5, 1], [2, -3]], ids=["a", "b"]), ["a", "b"]),
        (npz(x=np.array([[0.5, 1], [2, -3]], np.float16)), None),
        ("0.5,1\n2,-3e0\n", None),
        ("0.5 1\n2 -3e0\n", None),
        ("\ufeffID;f0;f1\r\na;0,5;1\r\n\r\nb;2;-3\r\n", ["a", "b"]),
        (",0,1,id\n0,0.5,1,a\n1,2,-3,b\n", ["a", "b"]),
    ],
    ids=range(6),
)
def test_features_read_the_same_however_they_were_saved(saved, content, ids):
    features = read_features(saved(content))
    assert (features.values.tolist(), features.ids) == ([[0.5, 1], [2, -3]], ids)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (npz(features=np.array([[{}]], object)), "Python objects"),
        (npz(features=np.ones((9, 9)))[:300], "damaged"),
        (b"\x80\x04N.", "pickle"),
        (npz(features=np.ones((2, 3, 4))), "Pool any frames"),
        (npz(features=[[1], [np.nan]], ids=["a", "b"]), "Row b .* NaN"),
        (npz(features=[[1], [2]], ids=["a"]), "1 ids for 2 rows"),
        ("id,x\na,1\na,2", "more than one row for 'a'"),
        ("id,x,y\na,1,2\nb,2", "Line 3 .* 2 cells, not 3"),
        ("id,x\na,1\nb,high", "Line 3 .* no number"),
        (",0,1\n0,0.5,1\n1,2,-3\n", "Line 1 .* no number"),
        ("0,1,2\n0.5,1,1\n2,-3,1\n", "Line 1 .* header"),
    ],
    ids=range(11),
)
def test_bad_features_are_refused_with_their_cause(saved, content, message):
    with pytest.raises(Invalid, match=message):
        read_features(saved(content))


def test_named_features_are_put_in_the_order_of_training(saved):
    features = read_features(saved("id,y,x\na,2,1"))
    assert features.in_order_of(["x", "y"]).tolist() == [[1, 2]]
    with pytest.raises(Invalid, match="column 'z'"):
        features.in_order_of(["x", "z"])

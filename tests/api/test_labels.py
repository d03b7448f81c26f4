from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import asyncpg
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gazenote.client import GazenoteError
from tests.api.helpers import notices


def undo_write(write):
    return {"kind": "undo", "key": str(uuid4()), "undoes": write["key"]}


def test_a_write_that_is_sent_again_is_stored_once(study):
    first = study.label_write(study.cup, 0)
    study.send(first)
    study.send(study.label_write(study.book, 0))

    assert study.send(first) == [None]
    assert study.column()[0] == "book"
    assert [event["aoi_id"] for event in study.get("history/0")] == [study.cup, study.book]


def test_clashing_writes_are_numbered_without_gaps_and_the_last_one_counts(study):
    writes = [study.label_write((study.cup, study.book)[n % 2], 0) for n in range(30)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(study.send, writes * 2))

    history = study.get("history/0")
    assert [event["number"] for event in history] == list(range(1, 31))
    assert study.get("labels")["aoi_ids"] == [history[-1]["aoi_id"]]


def test_a_client_catches_up_from_an_event_number(study):
    study.send(study.label_write(study.cup, 0, 1))
    seen = study.get("labels")["last_event"]
    study.send(study.label_write(None, 1), study.label_write(study.book, 5, source="confirmed"))

    news = study.get("labels", after=seen)
    assert sorted(zip(news["positions"], news["aoi_ids"], strict=True)) == [(1, None), (5, study.book)]
    assert news["last_event"] == seen + 2


def test_undo_brings_back_each_label_and_how_it_was_given(study):
    run = study.label_write(study.book, 0, 1)
    study.send(study.label_write(study.cup, 0, source="confirmed"), run, undo_write(run))

    assert study.column()[:2] == ["cup", ""]
    assert study.column("source")[:2] == ["confirmed", ""]
    assert [event["undo"] for event in study.get("history/0")] == [False, False, True]


def test_undo_leaves_what_was_changed_since(study):
    run = study.project.label({study.ids[0]: "cup", study.ids[1]: "cup"})
    study.project.label({study.ids[1]: "book"})

    study.project.undo(run)
    assert study.column()[:2] == ["", "book"]
    with pytest.raises(GazenoteError, match="nothing to take back"):
        study.project.undo(run)


LABEL = st.tuples(st.sampled_from(["cup", "book", ""]), st.sets(st.integers(0, 7), min_size=1, max_size=3))


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.one_of(LABEL, st.just("undo"), st.just("redo")), min_size=1, max_size=25))
def test_any_mix_of_labels_undo_and_redo_ends_as_an_editor_would(study, steps):
    aoi_ids = {"cup": study.cup, "book": study.book, "": None}
    state, writes = [""] * 8, [study.label_write(None, *range(8))]
    stacks = {"undo": [], "redo": []}
    for step in steps:
        if step not in ("undo", "redo"):
            aoi, positions = step
            writes.append(study.label_write(aoi_ids[aoi], *positions))
            stacks = {"undo": [*stacks["undo"], (writes[-1], state)], "redo": []}
            state = [aoi if position in positions else old for position, old in enumerate(state)]
        elif stacks[step]:
            write, earlier = stacks[step].pop()
            writes.append(undo_write(write))
            stacks["redo" if step == "undo" else "undo"].append((writes[-1], state))
            state = earlier

    assert not any(study.send(*writes))
    assert study.column() == state


def test_only_the_label_of_a_removed_aoi_is_refused(study):
    study.project.remove_aoi("book")

    refusals = study.send(*(study.label_write(aoi, n) for n, aoi in enumerate([study.cup, study.book, study.cup])))
    assert refusals == [None, "The AOI “book” was removed.", None]
    assert study.column()[:3] == ["cup", "", "cup"]


def test_a_refused_write_stores_none_of_its_labels(study):
    write = study.label_write(study.cup, 0, 1)
    write["changes"][1]["fixation_id"] = 2**40

    assert all(study.send(write, study.label_write(study.cup, 2, 2)))
    assert study.get("labels") == {"last_event": 0, "positions": [], "aoi_ids": [], "sources": []}


def test_a_flag_keeps_its_note_until_it_is_removed(study):
    def flag(position, note):
        return {"kind": "flag", "key": str(uuid4()), "fixation_id": study.ids[position], "note": note}

    study.send(flag(1, "first"), flag(1, "blurred,\nask again"), flag(2, ""), flag(3, "gone"), flag(3, None))

    assert study.get("flags") == [{"position": 1, "note": "blurred,\nask again"}, {"position": 2, "note": ""}]
    assert study.column("flagged")[:4] == ["0", "1", "1", "0"]
    assert study.column("note")[1] == "blurred,\nask again"


def test_a_label_is_pushed_to_its_own_project_only(stack, study):
    other = stack.client.project(uuid4().hex, create=True)
    with notices(stack, study.project) as ours, notices(stack, other) as theirs:
        study.send(study.label_write(study.cup, 0))
        notice = next(notice for notice in ours if notice["topic"] == "labels")
        assert notice["recording_id"] == str(study.project.recording("r1").id)

        other.add_aoi("marker")
        assert next(notice for notice in theirs if notice["topic"] in ("labels", "aois"))["topic"] == "aois"


def test_the_database_refuses_to_rewrite_history(stack, study):
    study.send(study.label_write(study.cup, 0))
    with pytest.raises(asyncpg.RaiseError, match="append-only"):
        stack.sql("UPDATE label_events SET aoi_id = NULL WHERE project_id = $1", study.project.id)

import pytest

import proofs
from proofs.grading import judging

CLASS = [["a", "2x - 2", "x^2 + 1"], ["b", "2 - 2x", "x"], ["c", "-2(x - 1)", "-"], ["d", "no idea at all", "1 + x*x"]]


def test_points_follow_the_verdicts(desk):
    graded = desk.grade(desk.table(*CLASS))
    assert [(a["status"], a["mistake"], a["points"], a["review"]) for a in (graded[s]["q1"] for s in "abd")] == [
        ("proved", None, 2, False),
        ("refuted", "sign", 1, False),
        ("unchecked", None, None, True),
    ]
    assert (graded["c"]["q2"]["status"], graded["c"]["q2"]["points"]) == ("blank", 0)
    assert [student["total"] for student in desk.json["students"]] == [3, 1, 1, 1]


def test_the_call_writes_nothing_and_groups_by_equivalence(desk):
    grades = proofs.grade(desk.key, desk.table(*CLASS))
    assert not desk.out.exists()
    assert [sorted(a.student.name for a in group) for group in grades.questions[0].groups] == [["b", "c"], ["a"], ["d"]]


def test_answers_that_differ_only_on_a_boundary_are_not_grouped(desk):
    desk.write("key.toml", "[[question]]\nid = 'q1'\nkey = 'x > 5'")
    table = desk.table(["a", "x > 0"], ["b", "x >= 0"], ["c", "2x >= 0"], header=["student", "q1"])
    groups = proofs.grade(desk.key, table).questions[0].groups
    assert [[answer.student.name for answer in group] for group in groups] == [["b", "c"], ["a"]]


def test_equal_answers_are_judged_once(desk, monkeypatch):
    judged, judge = [], judging.judge
    monkeypatch.setattr(judging, "judge", lambda text, expected: judged.append(text) or judge(text, expected))
    proofs.grade(desk.key, desk.table(*([f"s{k}", "2x - 2", "x"] for k in range(300))))
    assert judged == ["2x - 2", "x"]


def test_a_large_class_is_judged_by_workers_to_the_same_marks(desk):
    table = desk.table(*([f"s{k}", f"2x - 2 + {k} - {k + k % 2}", ""] for k in range(110)))
    assert desk.points(table, "--jobs", 2) == {f"s{k}": [0 if k % 2 else 2, 0] for k in range(110)}


def test_a_group_mark_survives_late_work_and_an_edited_key(desk):
    desk.grade(desk.table(*CLASS))
    desk.mark("question = 'q1'\nanswer = '2 - 2x'\npoints = 1.5\ncomment = 'Nearly.'")
    desk.mark("question = 'q1'\nstudent = 'd'\npoints = '0,25'")
    written = desk.read("marks.toml")

    late = desk.table(*CLASS[:1], *CLASS[2:], ["e", "(4 - 4x)/2", ""])  # b, whose answer names the group, has left
    desk.write("key.toml", desk.key.read_text().replace("sign = 0.5", "sign = 0").replace("'2(x - 1)'", "'2x - 2'"))
    graded = desk.grade(late)
    assert {student: answers["q1"]["points"] for student, answers in graded.items()} == {
        "a": 2,
        "c": 1.5,
        "d": 0.25,
        "e": 1.5,
    }
    assert not graded["d"]["q1"]["review"]
    assert "Nearly." in desk.read("feedback/e.html")
    assert not (desk.out / "feedback/b.html").exists()
    assert desk.read("marks.toml") == written


def test_a_students_mark_wins_over_their_groups(desk):
    desk.mark("question = 'q1'\nstudent = 'b'\npoints = 0")
    desk.mark("question = 'q1'\nanswer = '2 - 2x'\npoints = 2")
    assert [points[0] for points in desk.points(desk.table(*CLASS)).values()] == [2, 0, 2, None]


def test_a_comment_alone_leaves_the_answer_to_review(desk):
    desk.mark("question = 'q1'\nstudent = 'd'\ncomment = 'See me.'")
    answer = desk.grade(desk.table(*CLASS))["d"]["q1"]
    assert (answer["comment"], answer["points"], answer["review"]) == ("See me.", None, True)


@pytest.mark.parametrize(
    ("entry", "note"),
    [
        ("question = 'q9'\nstudent = 'a'\npoints = 1", "no single student"),
        ("question = 'q1'\nstudent = 'z'\npoints = 1", "no single student"),
        ("question = 'q1'\nanswer = '7x'\npoints = 1", "applies to nobody"),
        ("question = 'q1'\nstudent = 'a'\nanswer = '7x'\npoints = 1", "has changed"),
        ("question = 'q1'\nstudent = 'a'\npoints = 9", "9 out of 2"),
        ("question = 'q1'\nanswer = '2(x-1)'\npoints = 1", "agrees with the key"),
    ],
)
def test_a_mark_that_may_no_longer_fit_is_reported(desk, entry, note):
    desk.mark(entry)
    desk.grade(desk.table(*CLASS))
    assert note in desk.notes


@pytest.mark.parametrize("text", ["format = 2", "[[mark]]\nquestion = 'q1'\npoints = 1", "[[mark]\n"])
def test_a_marks_file_that_cannot_be_read_stops_the_run_and_is_kept(desk, text):
    desk.write("out/marks.toml", text)
    assert desk.run(desk.table(*CLASS)) == 2
    assert [path.name for path in desk.out.iterdir()] == ["marks.toml"]
    assert desk.read("marks.toml") == text


def test_copying_the_result_of_a_proof_earns_nothing(desk):
    desk.write("key.toml", "given = 'x > 0'\n[[question]]\nid = 'q1'\nkind = 'proof'\nkey = 'x^2 + 1 \\geq 2x'")
    rows = ["a", "x^2 + 1 >= 2x"], ["b", r"We have $x^2 + 1 - 2x = (x + 1)^2 \geq 0$."]
    graded = desk.grade(desk.table(*rows, header=["student", "q1"]))
    assert [(each["q1"]["points"], each["q1"]["review"]) for each in graded.values()] == [(None, True)] * 2
    assert "(x + 1)^2" in graded["b"]["q1"]["first_wrong_step"]["claim"]


def test_a_huge_or_endless_answer_costs_only_itself(desk):
    answers = ["x+" * 200_000 + "x", "(" * 2000 + "x" + ")" * 2000, "9^{9^{9^9}}", "$" * 999, r"\def\a{\a\a} $\a$ so"]
    points = desk.points(desk.table(*([f"s{k}", answer, "x^2 + 1"] for k, answer in enumerate(answers))))
    assert list(points.values()) == [[None, 1]] * len(answers)

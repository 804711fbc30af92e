"""A lesson as a folder of Markdown: what it can say, its faults, and what it keeps to itself."""

import re
from pathlib import Path

import pytest

from dropout_lab.app.cli import lesson as command
from dropout_lab.app.lesson.folder import Lesson, edition
from dropout_lab.app.lesson.scene import Panel
from dropout_lab.app.templating import TEMPLATES
from tests.api.conftest import open_lab

SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"/>'
ASKS = "# T\n\n## Question\n\nWhich?\n\n"


@pytest.fixture
def read(tmp_path):
    def scene(content):
        (tmp_path / "01-a.md").write_bytes(content if isinstance(content, bytes) else content.encode())
        return Lesson(tmp_path).scene("a")

    return scene


@pytest.fixture(scope="module")
def hall(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lesson")
    with open_lab(tmp_path_factory.mktemp("data"), classroom=True, lesson=folder) as presenter:
        yield folder, presenter, presenter.visitor()


@pytest.fixture
def write(hall):
    for old in hall[0].iterdir():
        old.unlink()
    return lambda name, text: (hall[0] / name).write_text(text, encoding="utf-8")


def test_the_built_in_lesson_is_sound_and_is_copied_out_whole(tmp_path):
    scenes = Lesson().scenes()
    assert [scene.fault or scene.notes.fault for scene in scenes if scene.fault or not scene.notes.html] == []
    assert sum(scene.minutes for scene in scenes if not scene.optional) == 50
    assert command.main([str(tmp_path / "mine")]) == 0
    assert Lesson(tmp_path / "mine").scenes() == scenes
    with pytest.raises(SystemExit, match="not empty"):
        command.main([str(tmp_path / "mine")])


def test_the_guides_example_is_a_scene(read):
    guide = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text(encoding="utf-8")
    scene = read(re.search(r"````markdown\n(.*?)````", guide, re.DOTALL)[1])
    assert [option.right_if for option in scene.options] == ["race < 0", "race >= 0"]
    assert scene.figure[0] == Panel("maps", {"parts": "row"})
    assert scene.view == {"step": 200, "measure": "error"}
    assert "Let the replay run" in scene.notes.html


def test_scenes_come_in_order_of_number_in_chapters_that_number_themselves(tmp_path):
    texts = {
        "9-b.md": "# B",
        "10 Über uns.MD": "---\nchapter: More\n---\n# C",
        "1-a.md": "---\nchapter: Start\n---\n# A",
        "11-a.md": "---\noptional: true\n---\n# D",
        "private.md": "# Exam",
        "._1-a.md": "",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert [(each.name, each.chapter, each.optional) for each in Lesson(tmp_path).scenes()] == [
        ("a", "1 · Start", False),
        ("b", "1 · Start", False),
        ("Über-uns", "2 · More", True),
        ("11-a", "2 · More", True),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(read, encoding, line_end):
    text = "---\nchapter: Début\n---\n# Café\n\nIt’s naïve – “really”.\n\n## Notes\nSchön."
    assert read(text.replace("\n", line_end).encode(encoding)) == read(text)
    assert read(text).idea.text == "It’s naïve – “really”."


@pytest.mark.parametrize(
    ("title", "encoding"),
    [("naïve", "cp1252"), ("5 × 3", "cp1252"), ("Così è", "cp1252"), ("x²", "utf-8"), ("Сеть", "cp1251")],
)
def test_a_very_short_file_is_read_as_it_was_written(read, title, encoding):
    assert read(f"# {title}".encode(encoding)).title.text == title


@pytest.mark.parametrize("mistake", ["$\\nope$", "![a](gone.png)"])
def test_a_faulty_scene_still_opens_its_chapter_and_keeps_its_time(tmp_path, mistake):
    settings = "---\nchapter: More\noptional: true\nminutes: 3\n---\n"
    (tmp_path / "1-a.md").write_text(f"{settings}# A\n\n{mistake}", encoding="utf-8")
    (tmp_path / "2-b.md").write_text("# B", encoding="utf-8")
    faulty, sound = Lesson(tmp_path).scenes()
    assert faulty.fault
    assert (faulty.minutes, sound.chapter, sound.optional) == (3, "1 · More", True)


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("From $5 to $10, or $5-$6.", "From $5 to $10, or $5-$6."),
        ("5$ or 6$", "5$ or 6$"),
        ("$5 for $2^n$", "$5 for <math"),
        ("So\n$$\n\\frac{a}{b}\n$$\nholds", "<mfrac>"),
        ("\\(a < b\\)", "<mo>&lt;</mo>"),
        ("\\[\na_1 * b_2 * c\n\\]", 'display="block"'),
        ("$$\\begin{aligned}a&=b\\\\c&=d\\end{aligned}$$", "<mtable"),
        ("$\\arg\\min_w L$", "min</mo><mi>w</mi>"),
        ("$r \\sim p$", "<mo>\N{TILDE OPERATOR}</mo>"),
        ("$\\operatorname*{max}_k$", "<mo>max</mo><mi>k</mi>"),
        ("$$\\text{if $x$ or $y$}$$", "<mi>y</mi>"),
        ("\\begin{gather}a\\label{first}\\\\b\\end{gather}", "<mtable"),
        ("$\\mathbf{Wx}$", "\N{MATHEMATICAL BOLD CAPITAL W}"),
        ("$\\text{<img src=x>}$", "&lt;img"),
        ("$\\href{javascript:x}{y}$", "<mrow><mrow><mi>y</mi>"),
        ("<script>x</script> {% raw %}", "&lt;script&gt;x&lt;/script&gt; {% raw %}"),
        ("[a](javascript:x)", "[a](javascript:x)"),
        ("`{{not_a_fact}} $x$`", "<code>{{not_a_fact}} $x$</code>"),
        ("a<!-- private\n\nwords -->", "<p>a</p>"),
        ("[next](02-the%20coin.md)", 'href="lesson/the-coin"'),
        ("![a](my picture (1).svg)", 'src="lesson/pictures/my%20picture%20%281%29.svg"'),
        ("![a](.\\my%20picture%20(1).svg){width=20}", 'width="20"'),
        ("```python\n# Notes\n```", "# Notes</pre>"),
    ],
)
def test_text_is_rendered_as_its_writer_meant(read, tmp_path, text, html):
    (tmp_path / "my picture (1).svg").write_text(SVG, encoding="utf-8")
    scene = read(f"# T\n\n{text}")
    assert html in scene.idea.html, scene.fault


def test_options_are_fixed_computed_or_opinions(read):
    scene = read(ASKS + "- [X] $a$\n- [ ] b\n- [keep<1] c\n- [0, 1] is the range")
    assert [(each.right_if, each.words.text) for each in scene.options] == [
        (True, "a"),
        (False, "b"),
        ("keep<1", "c"),
        (False, "[0, 1] is the range"),
    ]
    assert not read(ASKS + "1. Tea\n2. Coffee").is_scored


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("", 1, "starts with its title"),
        ("\n#Title", 2, "starts with its title"),
        (b"\x89PNG\r\n\x1a\n" + bytes(200), 1, "not a text file"),
        pytest.param("# T\n" + "x" * 100_000, 1, "100 kB", id="large"),
        ("---\npreset: hurts\n# T", 1, "no closing ---"),
        ("---\nminutes: 1\nchapter: a: b\n---\n# T", 3, "cannot be read"),
        ("---\nchapter: !!python/name:os.getcwd\n---\n# T", 2, "cannot be read"),
        ("---\nminutes: 1\nprest: hurts\n---\n# T", 3, "Did you mean “preset”"),
        ("---\npreset: hurt\n---\n# T", 2, "Did you mean “hurts”"),
        ("---\nview:\n  step: soon\n---\n# T", 3, "step should be a valid integer"),
        ("---\n1: 2\n---\n# T", 2, "string"),
        ("# T\n\none\ntwo $\\fraq{1}{2}$", 4, "unknown command, \\fraq"),
        ("# T\n\n$$\\frac{1}{2$$", 3, "brace"),
        ("# T\n\n$x^$", 3, "missing super script"),
        ("# T\n\n$$x\n\nmore", 3, "no partner"),
        ("# T\n\n{{ 7*7 }}", 3, "not the name of a fact"),
        ("# T\n\n{{if race < 0}}yes", 3, "no {{end}}"),
        ("# T\n\n```panel\nmaps\nmap\n```", 5, "Did you mean “maps”"),
        ("# T\n\n```panel\nmaps network=twin\n```", 4, "Did you mean “networks”"),
        ("# T\n\n```panel\nexperiment name=baging\n```", 4, "Did you mean “bagging”"),
        ("# T\n\n```panel\nridge view=probelm\n```", 4, "Did you mean “problem”"),
        ("# T\n\n```panel\n../lab\n```", 4, "no panel"),
        ("# T\n\n```source\n__builtins__\n```", 4, "has no"),
        ("# T\n\n```\ncode\n\n## Notes\nsecret", 3, "no closing ```"),
        ("# T\n\n![a](gone.png)", 3, "no picture “gone.png”"),
        ("# T\n\n![a](a/../../up.png)", 3, "outside"),
        ("# T\n\n![a](https://example.org/a.png)", 3, "outside"),
        ("# T\n\n![a](01-a.md)", 3, "not a picture"),
        ("# T\n\n[a](exam.pdf)", 3, "cannot lead"),
        (ASKS + "- [x] a\n- [x] b", 7, "Only one"),
        (ASKS + "- [x] a", 7, "from 2 to 9"),
        (ASKS + "- a\n- [race << 0] b", 8, "not a condition"),
        ("# T\n## Answer\na\n## Answer\nb", 4, "only one"),
        ("# T\n# Notes\nsecret", 2, "two #s"),
        ("# T\n## Notes\nsecret\n## Answer\nb", 4, "must come before"),
    ],
)
def test_a_fault_names_its_file_line_and_cause(read, content, line, cause):
    fault = read(content).fault
    assert fault.startswith(f"01-a.md, line {line}: ")
    assert cause in fault
    assert "secret" not in fault


@pytest.mark.parametrize(
    "heading", ["## Notes", "### notes:", "## Notes (2 min)", "# Speaker notes", "## **Notes**", "Notes\n---"]
)
def test_notes_are_known_by_any_likely_heading_and_a_fault_in_them_stays_there(read, heading):
    scene = read(f"# T\n\ntext\n\n{heading}\n$\\secret$")
    assert (scene.fault, scene.idea.text) == (None, "text")
    assert "\\secret" in scene.notes.fault
    assert edition([scene]) == edition([read("# T\n\ntext")]) != edition([read("# T\n\nother")])


def test_an_edit_shows_on_reloading_and_a_fault_spoils_no_other_scene(hall, write):
    _, presenter, _ = hall
    assert "no file with a name like" in presenter.get("/lesson").text
    write("01-a.md", "# Plain\n\nFirst words")
    write("02-b.md", "# Broken\n\n$\\nope$")
    write("03-c.md", "---\npreset: tiny\n---\n" + ASKS + "- [keep < 0.5] Low\n- [keep = 0.8] {{keep}}")
    write("04-d.md", "---\npreset: tiny\n---\n# T\n\n{{twin_eror}}")
    page = presenter.get("/lesson/a").text
    assert "First words" in page
    assert "02-b.md, line 3" in page
    write("01-a.md", "# Plain\n\nOther words")
    assert "Other words" in presenter.get("/lesson/a").text
    assert presenter.ok("GET", "/api/lesson/c")["right"] == 1
    assert re.match(r"04-d.md, line 6: .*“twin_error”", presenter.ok("GET", "/api/lesson/d", 422)["detail"])


def test_the_folder_is_read_again_only_when_a_scene_or_its_picture_changes(tmp_path, monkeypatch):
    monkeypatch.setattr("dropout_lab.app.lesson.folder.CLOCK_TICK_SECONDS", -1)
    (tmp_path / "pictures").mkdir()
    (tmp_path / "1-a.md").write_text("# A\n\n![](pictures/a.svg)", encoding="utf-8")
    lesson = Lesson(tmp_path)
    assert lesson.contents() is lesson.contents()
    assert "no picture" in lesson.scene("a").fault
    (tmp_path / "pictures" / "a.svg").write_text(SVG, encoding="utf-8")
    assert lesson.scene("a").fault is None
    (tmp_path / "1-a.md").write_text("# Edited", encoding="utf-8")
    assert lesson.scene("a").title.text == "Edited"
    (tmp_path / "2-b.md").write_text("# B", encoding="utf-8")
    assert [scene.name for scene in lesson.scenes()] == ["a", "b"]


def test_no_panel_of_the_lab_takes_the_lesson_down(hall, write):
    for panel in (TEMPLATES / "panels").glob("*.html"):
        write(f"01-{panel.stem}.md", f"# T\n\n```panel\n{panel.stem}\n```")
    page = hall[1].get("/lesson").text
    assert 'id="scene-maps"' in page
    assert "There is no panel “embed”" in page


def test_only_pictures_that_a_scene_shows_are_served(hall, write, tmp_path):
    folder, presenter, student = hall
    for name in ("shown.svg", "unused.svg", "noted.svg"):
        write(name, SVG)
    (tmp_path / "outside.svg").write_text("# Outside", encoding="utf-8")
    (folder / "out.svg").symlink_to(tmp_path / "outside.svg")
    (folder / "04-out.md").symlink_to(tmp_path / "outside.svg")
    (folder / "scene.svg").symlink_to(folder / "01-a.md")
    write("01-a.md", "# A\n\n![](shown.svg)\n\n## Notes\n\nsecret ![](noted.svg)")
    write("02-b.md", "# B\n\n![](out.svg)")
    write("03-c.md", "# C\n\n![](scene.svg)")
    paths = ["shown.svg", "unused.svg", "noted.svg", "out.svg", "scene.svg", "01-a.md", "%2e%2e/outside.svg"]

    def served(client):
        return [path for path in paths if client.get(f"/lesson/pictures/{path}").status_code != 404]

    assert (served(student), served(presenter)) == (["shown.svg"], ["shown.svg", "noted.svg"])
    assert "sandbox" in student.get("/lesson/pictures/shown.svg").headers["Content-Security-Policy"]
    assert not re.search("secret|Outside|noted", student.get("/lesson").text + presenter.get("/lesson").text)

"""Markdown with LaTeX, facts and pictures, as HTML. A file's own HTML stays text."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from html import escape
from urllib.parse import quote, unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.attrs import attrs_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from . import conditions, files, panels
from .formulas import mathml
from .hints import hint
from .scene import Fault, Needs, Words

PICTURES_AT = "lesson/pictures/"
STYLES = ("note", "large", "huge", "kept", "dropped")  # as in [0.2]{.huge}
BLOCK_MATH = ("math_block", "math_inline_double", "amsmath")
PATTERNS = {
    "math_inline_double": r"\$\$(.+?)\$\$|^\\\[(.+?)\\\]",
    "math_inline": r"\\\((.+?)\\\)",
    "fact": r"\{\{(.*?)\}\}",
    "hardbreak": r"<br ?/?>()",
}
_PATTERNS = {kind: re.compile(pattern, re.DOTALL | re.MULTILINE) for kind, pattern in PATTERNS.items()}
# Markdown wants <> around a path with spaces, which few people know.
_SPACED_PICTURE = re.compile(r'(!\[[^\]\n]*\]\()([^<>"\n]*? [^<>"\n]*?\.\w{3,4})((?: "[^"\n]*")?\))')


def _patterns(state: StateInline, silent: bool) -> bool:
    for kind, pattern in _PATTERNS.items():
        if found := pattern.match(state.src, state.pos, state.posMax):
            if not silent:
                state.push(kind, "", 0).content = found[found.lastindex or 0].strip()
            state.pos = found.end()
            return True
    return False


parser = (
    MarkdownIt("commonmark", {"html": False})
    .enable(["table", "strikethrough"])
    # With these, "$5 or $10" is money.
    .use(
        dollarmath_plugin, allow_space=False, allow_digits=False, allow_labels=False, allow_blank_lines=False
    )
    .use(amsmath_plugin)
    .use(attrs_plugin, spans=True, allowed=["class", "width"])
)
parser.inline.ruler.after("text", "patterns", _patterns)


def lines_of(fence: Token) -> Iterator[tuple[str, int]]:
    """Those that are not blank, each with its number in the file."""
    numbered = enumerate(fence.content.splitlines(), first_line(fence) + 1)
    return ((text.strip(), line) for line, text in numbered if text.strip())


def first_line(token: Token) -> int:
    return token.map[0] + 1 if token.map else 1


class Text:
    """A file's text. Rendering a part of it notes what that part needs, or raises a Fault."""

    def __init__(self, source: str) -> None:
        self._lines = source.split("\n")
        self.tokens = parser.parse(_SPACED_PICTURE.sub(r"\1<\2>\3", source))
        self.needs = Needs()

    def words(self, tokens: Sequence[Token]) -> Words:
        text = " ".join(
            _plain(each) for each in tokens if each.type in ("inline", "fence", "math_block", "amsmath")
        )
        line = 1
        for token in tokens:
            line = first_line(token) if token.map else line
            if token.type == "inline":
                self._inline(token.children or [], line)
            elif token.type in BLOCK_MATH:
                _as_html(token, mathml(token.content, line, is_block=True))
            elif token.type in ("fence", "code_block"):
                _as_html(token, f'<pre tabindex="0">{escape(self._code(token))}</pre>')
            elif token.tag == "h1":  # the scene's title is the only one
                token.tag = "h2"
        return Words(parser.renderer.render(tokens, parser.options, {}).strip(), " ".join(text.split()))

    def condition(self, condition: str, line: int) -> str:
        for name in conditions.facts_in(condition, line):
            self.needs.facts.setdefault(name, line)
        self.needs.conditions.setdefault(condition, line)
        return condition

    def _code(self, token: Token) -> str:
        if token.markup and token.map and token.content.count("\n") + 2 > token.map[1] - token.map[0]:
            raise Fault(first_line(token), f"This block has no closing {token.markup}.")
        if token.info.strip() == "source":
            return "\n\n".join(panels.source(*each) for each in lines_of(token))
        if token.info.split()[:1] == ["panel"]:
            raise Fault(first_line(token), "A panel cannot stand here. Put it under “## Figure”.")
        return token.content.rstrip("\n")

    def _inline(self, tokens: list[Token], start: int) -> None:
        open_ifs: list[int] = []
        for token in tokens:
            line = self._line_with(
                unquote(str(token.attrGet("src") or token.attrGet("href") or token.content)), start
            )
            for style in str(token.attrGet("class") or "").split():
                if style not in STYLES:
                    raise Fault(line, f"There is no style “{style}”. {hint(style, STYLES)}")
            if token.type in ("math_inline", "math_inline_double"):
                _as_html(token, mathml(token.content, line, token.type in BLOCK_MATH))
            elif token.type == "fact":
                _as_html(token, self._fact(token.content, line, open_ifs))
            elif token.type == "image":
                token.attrs |= {"src": self._picture(str(token.attrs["src"]), line), "loading": "lazy"}
            elif token.type == "link_open":
                token.attrs["href"] = _link(str(token.attrs["href"]), line)
            elif token.type == "text" and "$$" in token.content:
                raise Fault(line, "This $$ has no partner in its paragraph.")
        if open_ifs:
            raise Fault(open_ifs[-1], "This {{if …}} has no {{end}} in its paragraph.")

    def _line_with(self, needle: str, start: int) -> int:
        """The parser knows only where a paragraph starts."""
        for line in range(start, len(self._lines) + 1):
            if needle.partition("\n")[0] in self._lines[line - 1]:
                return line
            if not self._lines[line - 1].strip():
                break
        return start

    def _fact(self, content: str, line: int, open_ifs: list[int]) -> str:
        if content.startswith("if "):
            open_ifs.append(line)
            return f'<span data-if="{escape(self.condition(content[3:].strip(), line))}" hidden>'
        if content == "end":
            if not open_ifs:
                raise Fault(line, "This {{end}} has no {{if …}} before it in its paragraph.")
            open_ifs.pop()
            return "</span>"
        if not re.fullmatch(conditions.NAME, content):
            raise Fault(
                line, f"“{content[:60]}” is not the name of a fact. Write one like {{{{twin_error}}}}."
            )
        self.needs.facts.setdefault(content, line)
        return f'<span data-fact="{content}">…</span>'

    def _picture(self, address: str, line: int) -> str:
        if address.startswith("data:"):
            return address
        path = posixpath.normpath(unquote(address).replace("\\", "/"))
        if re.match(r"/|\w+:|\.\./", path):
            raise Fault(line, f"The picture “{unquote(address)}” is outside the lesson’s folder. Copy it in.")
        self.needs.pictures.setdefault(path, line)
        return PICTURES_AT + quote(path)


def _link(address: str, line: int) -> str:
    """A scene's file stands for that scene."""
    if re.match(r"\w+:|//", address):
        return address
    path = posixpath.normpath(unquote(urlsplit(address).path))
    if name := files.scene_name(path):
        return f"lesson/{quote(name)}"
    if posixpath.splitext(path)[1] and not path.lstrip("/").startswith("api/"):
        raise Fault(line, f"A link cannot lead to the file “{path}”. Link to a scene or a web address.")
    return address


def _as_html(token: Token, html: str) -> None:
    token.type, token.content = "html_inline", html


def _plain(token: Token) -> str:
    if token.type == "image" and not token.content:  # or two such options would read the same
        return unquote(str(token.attrs["src"]))[-100:]
    if token.children is not None:
        return "".join(map(_plain, token.children))
    if token.type == "fact":
        return "" if re.match(r"if |end$", token.content) else f"{{{{{token.content}}}}}"
    return " " if token.type.endswith("break") else token.content

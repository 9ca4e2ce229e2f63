"""Compiles the C++ shown in the README and in docs/. Usage: snippets.py COMPILE... -- LIBRARIES...

A block that has a `main` is built exactly as shown, and run in an empty directory. The other blocks of
a page follow <qcmdpc/qcmdpc.hpp>, and each sees, and may redefine, the names of those before it.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

# Detects C++ in a block whose language tag is missing or wrong.
LOOKS_LIKE_CPP = re.compile(
    r"^\s*#include\b|(::|\b(auto|constexpr|using|struct|class|template|int)\b).*[;{] *(//.*)?$",
    re.MULTILINE,
)
# Declarations that are not allowed inside a function: types, templates, namespaces and other functions.
DECLARATION = re.compile(
    r"(struct|class|enum|template|namespace|using)\b|\[\[|"
    r"(?!else\b)[\w:<>,&* ]+ \w+\([^;{]*\)[\w:<>&*\s-]*\{"
)
TYPE_NAME = re.compile(r"(?:struct|class|using) (?!namespace\b)(\w+)\s*(?:[={]|:[^:])")
LITERAL_OR_COMMENT = re.compile(r""""(\\.|[^"\\])*"|(?<!\w)'(\\.|[^'\\])'|//.*""")


@dataclass
class Snippet:
    page: Path
    line: int
    text: str

    def format_with_line_directive(self) -> str:
        """Returns the text after a #line directive, so diagnostics name the page."""
        return f'#line {self.line} "{self.page}"\n{self.text}\n'

    def is_program(self) -> bool:
        return re.search(r"\b(int|auto)\s+main\s*\(", self.text) is not None


def find_cpp_blocks(page: Path) -> Iterator[Snippet]:
    for token in MarkdownIt().parse(page.read_text(encoding="utf-8-sig")):
        if token.type not in ("fence", "code_block") or token.map is None:
            continue
        line = token.map[0] + (2 if token.type == "fence" else 1)
        if re.match(r"\s*(cpp|c\+\+)(\s|$)", token.info, re.IGNORECASE):
            yield Snippet(page, line, token.content)
        elif LOOKS_LIKE_CPP.search(token.content):
            sys.exit(f"{page}:{line}: this is C++, so it belongs in a block tagged cpp")


def split_top_level(block: Snippet) -> Iterator[Snippet]:
    """Splits a block after each directive, declaration or statement of its outermost level."""
    lines = block.text.splitlines()
    first = depth = 0
    for number, line in enumerate(lines, start=1):
        code = LITERAL_OR_COMMENT.sub("", line).strip()
        depth += len(re.findall("[({]", code)) - len(re.findall("[)}]", code))
        ends_item = code.endswith((";", "}")) or code.startswith("#")
        is_blank = not code and first + 1 == number
        if (depth == 0 and ends_item) or is_blank or number == len(lines):
            yield Snippet(
                block.page, block.line + first, "\n".join(lines[first:number])
            )
            first = number


def join_fragments(fragments: list[Snippet]) -> str:
    """Each block opens a namespace for its declarations, and a scope for its statements."""
    directives, declarations, statements = "#include <qcmdpc/qcmdpc.hpp>\n", "", ""
    scope = ""
    for block in fragments:
        statements += "{\n"
        for item in split_top_level(block):
            if item.text.startswith("#"):
                directives += item.format_with_line_directive()
            elif DECLARATION.match(item.text):
                declarations += item.format_with_line_directive()
                if name := TYPE_NAME.match(item.text):
                    statements += f"using {scope}::{name[1]};\n"
            else:
                statements += item.format_with_line_directive()
        declarations += "namespace next {\n"
        scope += "::next"
    closing = "}" * len(fragments)
    return f"{directives}{declarations}void run_statements() {{{statements}{closing}}}{closing}\n"


def check_snippet(name: str, source: str, command: list[str], should_run: bool) -> bool:
    try:
        with tempfile.TemporaryDirectory() as directory:
            subprocess.run(command, input=source, cwd=directory, text=True, check=True)
            if should_run:
                subprocess.run(
                    ["./a.out"],
                    cwd=directory,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    timeout=300,
                    check=True,
                )
    except (subprocess.CalledProcessError, subprocess.TimeoutExpired) as error:
        verb = "compile" if error.cmd is command else "run to status 0"
        print(f"{name}: FAILED to {verb}", flush=True)
        return False
    print(f"{name}: {'runs' if should_run else 'compiles'}", flush=True)
    return True


def main() -> None:
    separator_index = sys.argv.index("--")
    compiler = [*sys.argv[1:separator_index], "-Werror=unused-result", "-x", "c++", "-"]
    jobs = []
    for page in [Path("README.md"), *sorted(Path("docs").rglob("*.md"))]:
        blocks = list(find_cpp_blocks(page))
        for block in filter(Snippet.is_program, blocks):
            command = compiler + sys.argv[separator_index + 1 :]
            jobs.append(
                (
                    f"{page}:{block.line}",
                    block.format_with_line_directive(),
                    command,
                    True,
                )
            )
        if fragments := [block for block in blocks if not block.is_program()]:
            name = f"{page}:{','.join(str(block.line) for block in fragments)}"
            jobs.append(
                (name, join_fragments(fragments), [*compiler, "-fsyntax-only"], False)
            )
    with ThreadPoolExecutor(int(os.environ.get("JOBS", os.cpu_count() or 1))) as pool:
        results = list(pool.map(lambda job: check_snippet(*job), jobs))
    sys.exit(0 if results and all(results) else 1)


if __name__ == "__main__":
    main()

"""Follows a page of the manual as a reader would.

Each command of an `sh` block must succeed. In a `console` block, a line that starts with `$ ` must print the
lines below it, where `...` stands for anything and columns may be of any width. No other block is run.
"""

import os
import pty
import re
import subprocess
import tempfile

from guard import ROOT
from lab import wait_until
from samples import WAVE, config_map

DOCS = ROOT / "docs"
INSTALL = "helm install appset-guard manifests/chart -n appset-guard --create-namespace"
# The notes on standard error that the manual leaves out.
NOTES = re.compile(r"(?m)^(skipped \d|.*the working tree in ).*\n")


def blocks(page, *languages):
    """The (heading, language, text) of each code block in one of these languages."""
    found, heading = [], ""
    for title, language, text in re.findall(r"(?ms)^#+ ([^\n]*)|^```(\w*)\n(.*?)^```$", page.read_text()):
        heading = title or heading
        if language in languages:
            found.append((heading, language, text))
    assert found, f"{page} has no such block"
    return found


def matches(shown, printed):
    def squeezed(text):
        return re.sub(" +", " ", text)

    pattern = ".*".join(re.escape(part) for part in re.split(r"(?m)^\.\.\.\n|\.\.\.", squeezed(shown)))
    return re.fullmatch(pattern, squeezed(printed), re.DOTALL)


class Reader:
    """Leaving its `with` block fails unless every command of the page has run."""

    def __init__(self, page, folder, env):
        self.folder, self.env = folder, env
        self._left = blocks(page, "sh", "console")

    def __enter__(self):
        return self

    def __exit__(self, error, *_):
        assert error or self._left == []

    def step(self, heading="", typed="", instead=None):
        """Runs the next block, which must stand under a heading with these words.

        `typed` is the answer to its question, and `instead` maps its words to quicker ones.
        """
        title, language, text = self._left.pop(0)
        assert heading in title, f"the next block is under {title!r}"
        for old, new in (instead or {}).items():
            assert old in text
            text = text.replace(old, new)
        if language == "sh":
            status, printed = self._run(text, typed)
            assert status == 0, f"{text}\n{printed}"
            return
        status = 0
        for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", text):
            status, printed = self._run(command.replace("$?", str(status)), typed)
            assert matches(shown, printed), f"$ {command}\n{printed}"
            assert shown or status == 0, f"$ {command}\n{printed}"

    def finish(self, before_each=lambda: None):
        while self._left:
            before_each()
            self.step()

    def _run(self, script, typed):
        """The exit status, and what a terminal would show. The folder carries over to the next script."""
        keyboard, terminal = pty.openpty()
        with (
            os.fdopen(keyboard, "w") as keys,
            os.fdopen(terminal) as answers,
            tempfile.NamedTemporaryFile("r") as folder,
        ):
            print(typed, file=keys, flush=True)
            command = ["bash", "-euc", f"exec 2>&1; trap 'pwd > {folder.name}' EXIT\n{script}"]
            done = subprocess.run(
                command,
                cwd=self.folder,
                env=self.env,
                stdin=answers,
                capture_output=True,
                text=True,
                timeout=120,
            )
            self.folder = folder.read().strip()
        return done.returncode, NOTES.sub("", done.stdout)


def wait_until_called(node):
    """The API server takes a moment to learn of a configuration or a caBundle, which no reader outruns."""

    def called():
        before = node.metric("reviews_total")
        probe = config_map("default", {WAVE: "1"})
        node.cluster.request("POST", "/api/v1/namespaces/default/configmaps?dryRun=All", probe)
        return node.metric("reviews_total") > before

    node.settle()
    if node.pods and node.cluster.get("validatingwebhookconfigurations")["items"]:
        wait_until("the API server to call the webhook", called)

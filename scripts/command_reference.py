"""command_reference.py FOLDER: prints docs/reference/commands.md, from the programs in FOLDER."""

import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

INTRODUCTION = """\
# Commands

<!-- Written by `make docs`, from each command's --help. Edit the programs, not this page. -->

Flags go after the command. Results go to standard output, and everything else to standard error. Exit status
2 always means wrong usage or unreadable input; [each command's own page](README.md) has its other statuses
and its formats. A DURATION is written like `90s` or `5m`.
"""
# Where CLI11 starts a flag's description.
HELP_COLUMN = 30


@dataclass(frozen=True)
class Flag:
    names: str
    default: str
    meaning: str


@dataclass
class Command:
    name: str
    summary: str
    usage: str
    groups: dict[str, tuple[Flag, ...]]


def parse_flag(text: str) -> Flag:
    """A signature that fills its column is followed by a line break."""
    head, _, rest = text.partition("\n")
    signature, meaning = (head, rest) if rest else (head[:HELP_COLUMN], head[HELP_COLUMN:])
    signature = re.sub(r" (Needs|Excludes):.*| REQUIRED| \.\.\.|TEXT:|:INT in \[.*?\]", "", signature.strip())
    names, default = signature, ""
    # The default follows an equals sign, but so does the second half of a placeholder such as URL=DIR.
    if found := re.fullmatch(r"(.*?)=(?![A-Z]+$)\[?(.*?)\]?", signature):
        names, default = found.groups()
    return Flag(names.replace(",--", ", --").replace("UINT", "N"), default, meaning.strip())


def read_commands(program: Path, *words: str) -> Iterator[Command]:
    """The command that these words name, and all below it."""
    text = subprocess.run([program, *words, "--help"], capture_output=True, text=True, check=True).stdout
    summary, usage = text.splitlines()[:2]
    groups = {
        heading: tuple(
            parse_flag(entry)
            for entry in re.findall(r"(?m)^  \S.*(?:\n   .*)?", body)
            if "--help" not in entry
        )
        for heading, body in re.findall(r"(?m)^(\S.*):\n((?:  .*\n)+)", text)
    }
    below = groups.pop("Subcommands", ())
    usage = usage.removeprefix("Usage: ")
    if words and any(groups.values()):
        yield Command(usage.split(" [OPTIONS]")[0], summary, usage, groups)
    for each in below:
        yield from read_commands(program, *words, each.names)


def split_input_flags(commands: list[Command]) -> None:
    """--help lists the flags that choose the input among each command's own. Most commands have them."""
    counts = Counter(flag for command in commands for flag in command.groups["Options"])
    common = tuple(flag for flag, count in counts.items() if count > len(commands) / 2)
    for command in commands:
        if set(common) <= set(own := command.groups["Options"]):
            rest = tuple(flag for flag in own if flag not in common)
            command.groups = {"Input": common, **command.groups, "Options": rest}


def link(heading: str) -> str:
    anchor = re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
    return f"[{heading}](#{anchor})"


def table(flags: tuple[Flag, ...] | list[Flag]) -> str:
    def row(flag: Flag) -> str:
        cells = (
            f"`{flag.names}`",
            flag.default and f"`{flag.default}`",
            re.sub(r"[*<]", r"\\\g<0>", flag.meaning),
        )
        return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"

    return "\n".join(["| Argument or flag | Default | Meaning |", "|---|---|---|", *map(row, flags)])


def page(folder: Path) -> str:
    commands = [each for name in ("kubectl-appset", "appset-guard") for each in read_commands(folder / name)]
    split_input_flags(commands)
    counts = Counter(group for command in commands for group in command.groups.items())
    shared = [
        group for group, count in counts.items() if count > 1 and group[0] not in ("Options", "Positionals")
    ]

    index = [f"| {link(command.name)} | {command.summary} |" for command in commands]
    parts = [INTRODUCTION.rstrip(), "\n".join(["| Command | Does |", "|---|---|", *index])]
    for command in commands:
        parts += [f"## {command.name}", f"`{command.usage}`"]
        if own := [flag for group in command.groups.items() if group not in shared for flag in group[1]]:
            parts.append(table(own))
        if others := [link(group[0]) for group in shared if group in command.groups.items()]:
            parts.append(f"Shared flags: {'; '.join(others)}.")
    parts.append("## Shared flags")
    for heading, flags in shared:
        parts += [f"### {heading}", table(flags)]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    sys.stdout.write(page(Path(sys.argv[1])))

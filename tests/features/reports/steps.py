"""A register kept beside the bot, from which tests work out what a report should say."""

import csv
import io
import re
from collections import Counter, namedtuple
from fractions import Fraction

from tests.school import said

WORDS = [
    "avalanche",
    "blizzard",
    "cyclone",
    "drought",
    "eclipse",
    "flood",
    "glacier",
    "monsoon",
    "tornado",
    "volcano",
]
LIST = "word,meaning,sentence\n" + "".join(f"{w},meaning {n},We saw a {w}.\n" for n, w in enumerate(WORDS))

Go = namedtuple("Go", "student word day solved wrong asked hints")


class Seen:
    """What a teacher gets from /report."""

    @classmethod
    async def by(cls, teacher, channel, **filters):
        seen = cls()
        result = await teacher.slash(channel, "report", **filters)
        seen.message = [each for each in (result.response, *result.followups) if each][-1]
        assert seen.message.ephemeral
        seen.text = said(result).strip().replace("\N{NO-BREAK SPACE}", " ")
        seen.files = {file.filename: await file.read() for file in seen.message.attachments}
        return seen

    @property
    def rows(self):
        data = self.files["report.csv"]
        assert data.startswith(b"\xef\xbb\xbf")
        return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))

    def cells(self, *columns):
        return [tuple(row[column] for column in columns) for row in self.rows]

    @property
    def hardest(self):
        return re.findall(r"^\d\. (.+): solved", self.text, re.MULTILINE)


def _ratio(goes):
    solved = sum(go.solved for go in goes)
    return int(Fraction(100 * solved, len(goes)) + Fraction(1, 2)), f"({solved} of {len(goes)})"


def _wrong(goes):
    counts = Counter(text.lower().replace(" ", "") for go in goes for text in go.wrong)
    ordered = sorted(counts, key=lambda text: (-counts[text], text))
    return [text if counts[text] == 1 else f"{text} ×{counts[text]}" for text in ordered]


def _grouped(goes, key):
    return {value: [go for go in goes if key(go) == value] for value in sorted(map(key, goes))}


def _worst_first(groups):
    def hardness(key):
        missed = sum(not go.solved for go in groups[key])
        trouble = sum(len(go.wrong) + go.asked + go.hints for go in groups[key])
        return Fraction(missed, len(groups[key]) + 2), Fraction(trouble, len(groups[key]) + 2)

    return [key for key in sorted(groups, key=hardness, reverse=True) if any(hardness(key))]


def expected_text(title, goes, absent):
    words, students = _grouped(goes, lambda go: go.word), _grouped(goes, lambda go: go.student.name)
    percent, of = _ratio(goes)
    who = f"{len(students)} student{'s' * (len(students) > 1)}"
    lines = [f"Report: {title}", f"{who} · {len(words)} words · {percent}% solved {of}", "", "Hardest words"]

    for number, word in enumerate(_worst_first(words)[:8], 1):
        lines.append(f"{number}. {word}: solved {_ratio(words[word])[1][1:-1]}")
        if wrong := _wrong(words[word]):
            lines.append(f"   ✗ {', '.join(wrong[:3])}")
    if len(students) > 1:
        lines.append("Needs help most")
    for name in _worst_first(students)[:3] if len(students) > 1 else ():
        unaided = sum(go.solved and not (go.wrong or go.asked or go.hints) for go in students[name])
        lines.append(f"{name}: solved {_ratio(students[name])[1][1:-1]}, {unaided} unaided")
    helps = {name: (sum(g.asked for g in own), sum(g.hints for g in own)) for name, own in students.items()}
    if helped := sorted((name for name in helps if any(helps[name])), key=lambda name: -sum(helps[name])):
        lines.append(f"Needed ? or hints ({len(helped)})")
        for name in helped:
            kinds = zip(helps[name], ("meaning", "hint"), strict=True)
            lines.append(f"{name}: " + ", ".join(f"{n} {kind}{'s' * (n > 1)}" for n, kind in kinds if n))
    if absent:
        lines += [f"Not taken part ({len(absent)})", " and ".join(each.name for each in absent)]
    lines.append("Solved, week by week")
    for (year, week), own in _grouped(goes, lambda go: go.day.isocalendar()[:2]).items():
        monday = own[0].day.fromisocalendar(year, week, 1)
        lines.append("{} {:%b}: {}% {}".format(monday.day, monday, *_ratio(own)))
    return "\n".join(lines)


def expected_rows(goes, absent):
    rows = []
    for (name, word), own in _grouped(goes, lambda go: (go.student.name, go.word)).items():
        solved = sum(go.solved for go in own)
        wrong = sum(len(go.wrong) for go in own), " | ".join(_wrong(own))
        help_ = sum(go.asked for go in own), sum(go.hints for go in own)
        last = max(go.day for go in own)
        rows.append(
            [
                name,
                word,
                len(own),
                solved,
                len(own) - solved,
                *wrong,
                *help_,
                last,
                "",
                f"id:{own[0].student.id}",
            ]
        )
    rows += [
        [each.name, "", 0, 0, 0, 0, "", 0, 0, "", "Has not taken part", f"id:{each.id}"] for each in absent
    ]
    return [list(map(str, row)) for row in rows]


def check(seen, title, goes, absent=()):
    assert seen.text == expected_text(title, goes, absent)
    assert [list(row.values()) for row in seen.rows] == expected_rows(goes, absent)
    assert seen.files["report.png"].startswith(b"\x89PNG")

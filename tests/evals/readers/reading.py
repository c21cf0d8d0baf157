"""Short ways to hand the readers a file and to look at what comes back."""

import io
import json
import zipfile

import openpyxl

from evals.readers import Choices, Found, Rejection, read


def as_bytes(file):
    if isinstance(file, bytes):
        return file
    return (file if isinstance(file, str) else json.dumps(file)).encode()


def lines(*records):
    return b"".join(as_bytes(record) + b"\n" for record in records)


def zipped(*members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, member in enumerate(members):
            name, file = member if isinstance(member, tuple) else (f"Ada Quill {number}", member)
            archive.writestr(zipfile.ZipInfo(name), as_bytes(file), zipfile.ZIP_DEFLATED)
    return out.getvalue()


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


def outcomes(*files, **choices):
    return list(read([io.BytesIO(as_bytes(file)) for file in files], Choices(**choices)))


def conversations(*files, **choices):
    """Every conversation, of files that must have no bad record."""
    found = outcomes(*files, **choices)
    assert [outcome for outcome in found if isinstance(outcome, Rejection)] == []
    return [outcome.conversation for outcome in found]


def only(*files, **choices):
    (conversation,) = conversations(*files, **choices)
    return conversation


def summary(*files, **choices):
    """The id of each conversation, and the position of each rejection."""
    return [
        outcome.conversation.id if isinstance(outcome, Found) else f"rejected {outcome.position}"
        for outcome in outcomes(*files, **choices)
    ]


def script(conversation):
    """Its turns as "user: Hi", "human: Hello" or "assistant: <called track>"."""
    return [
        f"{'human' if turn.human else turn.role}: {turn.content}"
        + "".join(f"<called {call.name}>" for call in turn.tool_calls)
        for turn in conversation.turns
    ]


def user(content):
    return {"role": "user", "content": content}


def bot(content):
    return {"role": "assistant", "content": content}


def chat(id="a", question="Hi", reply="Hello"):
    return {"id": id, "messages": [user(question), bot(reply)]}


HELLO = ["user: Hi", "assistant: Hello"]
TRACKING = ["user: Where?", "assistant: <called track>", "tool: Leeds", "assistant: In Leeds."]

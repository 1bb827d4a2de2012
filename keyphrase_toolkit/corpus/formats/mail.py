"""Email messages and mbox files: the subject is the title, and the body is the text."""

import email
import email.policy
import re
from typing import IO, Any

from keyphrase_toolkit.core.errors import CorpusError
from keyphrase_toolkit.corpus.columns import Columns
from keyphrase_toolkit.corpus.formats.entries import (
    Cells,
    Entries,
    Objects,
    parsing,
    with_columns_checked,
)
from keyphrase_toolkit.corpus.formats.markup import page_text
from keyphrase_toolkit.corpus.limits import (
    LARGEST_MESSAGE,
    LONGEST_RECORD,
    megabytes,
)

_SEPARATOR = re.compile(rb"From \S+ .*\d:\d\d")
_ESCAPED_FROM = re.compile(rb"^>(?=>*From )")
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"


def read_message(stream: IO[bytes], named: Columns) -> Entries:
    cells = _cells(stream.read(LARGEST_MESSAGE + 1).removeprefix(_BYTE_ORDER_MARK))
    yield "", cells if isinstance(cells, CorpusError) else {**cells, "id": ""}


def read_mailbox(stream: IO[bytes], named: Columns) -> Entries:
    return with_columns_checked(_messages(stream), named)


def _messages(stream: IO[bytes]) -> Objects:
    """Yield the messages one at a time. The `mailbox` module needs a path, and reads no gzip."""
    start, message = 0, bytearray()
    for number, line in enumerate(iter(lambda: stream.readline(LONGEST_RECORD), b""), start=1):
        if _SEPARATOR.match(line.removeprefix(_BYTE_ORDER_MARK)[:1000]):
            if start:
                yield f"line {start}", _cells(bytes(message))
            start, message = number, bytearray()
        elif not start and line.strip():
            raise CorpusError('it does not begin with a "From " line', "Export it again as mbox")
        elif len(message) <= LARGEST_MESSAGE:
            message += _ESCAPED_FROM.sub(b"", line)
    if start:
        yield f"line {start}", _cells(bytes(message))


def _cells(data: bytes) -> Cells | CorpusError:
    if len(data) > LARGEST_MESSAGE:
        cause = f"the message is larger than the limit of {megabytes(LARGEST_MESSAGE)}"
        return CorpusError(cause, "Remove its attachments")
    try:
        with parsing("an email"):
            data = re.sub(rb"\r\n?", b"\n", data.lstrip())
            if b"quoted-printable" in data:  # the library keeps padding after a soft break
                data = re.sub(rb"=[ \t]+\n", b"=\n", data)
            message = email.message_from_bytes(data, policy=email.policy.default)
            if not message.keys():
                raise CorpusError("the message has no headers", "Save it as .txt if it is text")
            headers = {name.lower(): value for name, value in message.raw_items()}
            return {
                "id": headers.get("message-id", "").strip("<> \t\r\n"),
                "title": " ".join(str(message.get("subject", "")).split()),
                "text": _body(message),
                "keywords": ", ".join(map(str, message.get_all("keywords", []))),
                **{name: _decoded(headers.get(name, "")) for name in ("from", "to", "date")},
            }
    except CorpusError as error:
        return error


def _decoded(header: str) -> str:
    """Decode a header as free text, since a malformed address must not cost the message."""
    return str(email.policy.default.header_fetch_parse("comments", header))


def _body(part: Any) -> str:
    """Return the text that a mail program shows, without attachments."""
    if part.is_attachment():
        return ""
    if part.is_multipart():
        parts = part.get_payload()
        if part.get_content_subtype() == "alternative":  # the plainest comes first
            parts = sorted(parts, key=lambda p: p.get_content_type() != "text/plain")
            return next(filter(None, map(_body, parts)), "")
        return "\n\n".join(filter(None, map(_body, parts)))
    if part.get_content_type() not in ("text/plain", "text/html"):
        return ""
    charset = part.get_content_charset("us-ascii").replace("us-ascii", "utf-8")
    text = re.sub(r"\r\n?", "\n", part.get_payload(decode=True).decode(charset, "replace"))
    if str(part.get_param("format")).lower() == "flowed":
        joint = "" if str(part.get_param("delsp")).lower() == "yes" else " "
        text = re.sub(r"(?<!\n--) \n(?=.)>* ?", joint, text)
    return page_text(text) if part.get_content_subtype() == "html" else text.strip()

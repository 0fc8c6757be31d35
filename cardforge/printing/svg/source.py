"""An SVG file, made to stand alone: it names no other file, and shows only the wanted element."""

import base64
import copy
import gzip
import io
import re
from collections.abc import Callable, Iterator
from functools import cache
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from cardforge.model.errors import did_you_mean, quoted
from cardforge.model.limits import MAX_FILE_BYTES
from cardforge.printing.svg.styles import leave_out, settle_styles

_NAMESPACE = "http://www.w3.org/2000/svg"
_XLINK = "{http://www.w3.org/1999/xlink}href"
_XML = "{http://www.w3.org/XML/1998/namespace}"
_UNSEEN = ("title", "desc", "metadata", "script", "style", "flowRoot")
_DEFINITIONS = ("symbol", "mask", "marker")
_MOST_ELEMENTS = 200_000
_TOO_MANY = f"past the limit of {_MOST_ELEMENTS:,} elements; use a PNG"
_DEEPEST = 200
_ALL_PATHS = 16_000_000
_REFERENCE = re.compile(r"#([^\s'\");,{]+)")


def standing_alone(data: bytes, wanted: str, read_link: Callable[[str], bytes]) -> Element:
    """Parses an SVG, embeds its links, and keeps only the element of the id `wanted`, if any.

    Raises LookupError if there is no such element, and otherwise ValueError with the cause.
    """
    root = _parsed(data)
    _refuse_huge(root)
    try:
        settle_styles(root)
    except (RecursionError, SyntaxError):  # the latter from the code made of a long selector
        raise ValueError("its CSS is nested too deeply") from None
    _tidy(root)
    if wanted:
        _keep_only(root, wanted)
    _refuse_endless(root)
    for element in root.iter():
        link = element.get("href")
        if link and element.tag != "a" and not _is_within(element.tag, link):
            element.set("href", _embedded(element.tag, link, read_link))
        for html in () if element.tag == "switch" else element.findall("foreignObject"):
            if "".join(html.itertext()).strip():
                raise ValueError("holds HTML (<foreignObject>); export it as plain SVG or a PNG")
            leave_out(element, "HTML (<foreignObject>)")
            element.remove(html)
    root.set("xmlns", _NAMESPACE)
    return root


def _parsed(data: bytes) -> Element:
    try:
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_FILE_BYTES)
        root = ElementTree.fromstring(data.lstrip())
    except (ElementTree.ParseError, OSError, EOFError, LookupError) as error:
        raise ValueError(f"not valid SVG: {error}") from None
    if root.tag not in ("svg", f"{{{_NAMESPACE}}}svg"):
        raise ValueError("not an SVG drawing")
    return root


def _refuse_huge(root: Element) -> None:
    level, count = [root], 0
    for _ in range(_DEEPEST):
        level = [child for parent in level for child in parent]
        count += len(level)
    if level:
        raise ValueError("its groups are nested too deeply")
    if count > _MOST_ELEMENTS:
        raise ValueError(_TOO_MANY)
    if sum(path_lengths(root)) > _ALL_PATHS:
        raise ValueError("past the limit of 16 MB of paths; simplify it, or use a PNG")


def path_lengths(root: Element) -> list[int]:
    return [len(each.get("d") or each.get("points") or "") for each in root.iter()]


def _tidy(element: Element) -> None:
    """Drops namespaces, and the notes that drawing programs keep for themselves."""
    if element.tag.endswith("foreignObject"):
        element.text, element[:] = "".join(element.itertext()), []
    element.tag = element.tag.removeprefix(f"{{{_NAMESPACE}}}")
    if link := element.get("href") or element.get(_XLINK):
        element.set("href", link.strip())
    element.attrib = {
        key: value
        for key, value in element.attrib.items()
        if (key[0] != "{" or key.startswith(_XML)) and value.strip() not in ("", "inherit")
    }
    if element.tag == "rect":  # svgelements would let it inherit these
        element.attrib = {"x": "0", "y": "0"} | element.attrib
    for child in element:
        _tidy(child)
    element[:] = [
        _defined(child) if child.tag in _DEFINITIONS else child
        for child in element
        if child.tag[0] != "{" and child.tag not in _UNSEEN
    ]


def _defined(*elements: Element) -> Element:
    definitions = Element("defs")
    definitions.extend(elements)
    return definitions


def _by_id(root: Element) -> dict[str, Element]:
    return {each.attrib["id"]: each for each in reversed(list(root.iter())) if "id" in each.attrib}


def _references(element: Element) -> Iterator[str]:
    for each in element.iter():
        for value in each.attrib.values():
            yield from _REFERENCE.findall(value)


def _keep_only(root: Element, wanted: str) -> None:
    """Keeps one element with what it inherits and refers to, cropped if it has no view box."""
    by_id = _by_id(root)
    if wanted not in by_id:
        hint = did_you_mean(wanted, sorted(by_id))
        raise LookupError(f"has no element with the id {quoted(wanted)}; {hint[:200]}")
    if (target := by_id[wanted]) is root:
        return
    if target.tag == "view":
        root.set("viewBox", target.get("viewBox", ""))
        return
    parents = {child: parent for parent in root.iter() for child in parent}
    shown, own_view = copy.copy(target), target.get("viewBox")
    while True:
        shown.attrib = {k: v for k, v in shown.items() if k not in ("display", "visibility")}
        if target is root:
            break
        if own_view:
            shown.attrib.pop("transform", None)
        if shown.tag in ("symbol", "defs") or (own_view and shown.tag == "svg"):
            shown.tag = "g"
        target = parents[target]
        inner, shown = shown, Element(target.tag, target.attrib)
        shown.append(inner)
    needed: dict[str, Element] = {}
    waiting = list(_references(shown))
    while waiting:
        if (name := waiting.pop()) in by_id and name not in needed:
            needed[name] = by_id[name]
            waiting += _references(by_id[name])
    root.attrib, root[:] = shown.attrib, [_defined(*needed.values()), *shown]
    root.attrib |= {"viewBox": own_view} if own_view else {"data-crop": "yes"}
    if own_view:
        root.attrib.pop("preserveAspectRatio", None)
    if by_id[wanted].tag == "symbol":  # as the pages that use a sheet of symbols do
        root.attrib.setdefault("fill", "currentColor")


def _refuse_endless(root: Element) -> None:
    by_id = _by_id(root)

    @cache
    def size(element: Element) -> int:
        used = by_id.get(element.get("href", "")[1:]) if element.tag == "use" else None
        return 1 + sum(map(size, element)) + (0 if used is None else size(used))

    try:
        if size(root) > _MOST_ELEMENTS:
            raise ValueError(_TOO_MANY)
    except RecursionError:
        raise ValueError("a <use> holds itself") from None


def _is_within(tag: str, link: str) -> bool:
    """Tells whether a link needs no file. resvg takes even a picture's `#name` for a file."""
    is_element = link.startswith("#") and tag != "image" and not re.search(r"[/\\]", link)
    return is_element or bool(re.match(r"data:[\w/+;= -]*,", link))


def _embedded(tag: str, link: str, read_link: Callable[[str], bytes]) -> str:
    if re.match(r"[a-zA-Z][\w+.-]*:|[/\\]", link):
        raise ValueError(f"links to {quoted(link)}, which is outside the workspace; embed it")
    if tag not in ("image", "feImage"):
        raise ValueError(f"<{tag}> refers to another file, {quoted(link)}; copy that part in")
    data = read_link(unquote(link))
    if not data.startswith((b"\x89PNG", b"\xff\xd8", b"GIF8", b"RIFF")):
        raise ValueError(f"links to {quoted(link)}, which is no PNG or JPEG; embed it")
    return f"data:;base64,{base64.b64encode(data).decode()}"

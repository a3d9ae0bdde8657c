"""Uses the site over HTTP as a browser and its scripts would: by the links, forms and fields that each page offers."""

from collections import defaultdict
from functools import cached_property
from html.parser import HTMLParser
from urllib.parse import urlencode, urljoin
from xml.etree.ElementTree import TreeBuilder

from django.test import Client

VOID = {"br", "col", "hr", "img", "input", "link", "meta"}


class _Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.tree = TreeBuilder()
        self.tree.start("document", {})
        self.open_tags = []

    def handle_starttag(self, tag, attrs):
        self.tree.start(tag, {name: value or "" for name, value in attrs})
        if tag in VOID:
            self.tree.end(tag)
        else:
            self.open_tags.append(tag)

    def handle_endtag(self, tag):
        while tag in self.open_tags:  # HTML lets some end tags be left out, such as an option's.
            if self.tree.end(self.open_tags.pop()).tag == tag:
                break

    def handle_data(self, data):
        self.tree.data(data)


def words(element):
    return " ".join(" ".join(element.itertext()).split())


def _values(container):
    """What the controls in this element hold, by name, and the values on offer for those that are choices."""
    held, offered = defaultdict(list), defaultdict(set)
    for control in container.iterfind(".//*[@name]"):
        name, values = control.get("name"), []
        if "disabled" in control.attrib or control.tag == "button":
            continue
        if control.tag == "textarea":
            values = [(control.text or "").removeprefix("\n")]
        elif control.tag == "select":
            options = control.findall(".//option")
            offered[name] |= {option.get("value") for option in options}
            values = [option.get("value") for option in control.findall(".//option[@selected]") or options[:1]]
        elif control.get("type") in ("radio", "checkbox"):
            offered[name].add(control.get("value", "on"))
            values = [control.get("value", "on")] * ("checked" in control.attrib)
        else:
            values = [control.get("value", "")]
        held[name] += values
    return held, offered


class Visitor:
    def __init__(self, user):
        self.client = Client(enforce_csrf_checks=True)
        self.client.force_login(user)

    def open(self, where):
        """`where` is an address, or an object that has one."""
        url = where if isinstance(where, str) else where.get_absolute_url()
        page = Page(self, self.client.get(url, follow=True), url)
        assert page.status == 200, url
        return page

    def post(self, url, data, *, came_from, by_script):
        headers = {"Referer": urljoin("http://testserver/", came_from)}
        if by_script:
            headers |= {"HX-Request": "true", "X-CSRFToken": self.client.cookies["csrftoken"].value}
        body, content_type = urlencode(data, doseq=True), "application/x-www-form-urlencoded"
        return self.client.post(url, body, content_type, headers=headers, follow=not by_script)


class Page:
    """A page, or a fragment that htmx fetched for the page at `url`."""

    def __init__(self, visitor, response, url):
        self.visitor, self.response, self.status = visitor, response, response.status_code
        self.url = urljoin(url, chain[-1][0]) if (chain := getattr(response, "redirect_chain", None)) else url

    @cached_property
    def root(self):
        parser = _Parser()
        parser.feed(self.response.text)
        parser.close()
        return parser.tree.end("document")

    @cached_property
    def _parents(self):
        return {child: parent for parent in self.root.iter() for child in parent}

    @property
    def text(self):
        return words(self.root)

    def around(self, element, tag):
        while element is not None and element.tag != tag:
            element = self._parents.get(element)
        return element

    def of_class(self, name, saying="", within=None):
        found = (self.root if within is None else within).iterfind(".//*[@class]")
        return [each for each in found if name in each.get("class").split() and saying in words(each)]

    def _saying(self, tag, label, within):
        found = [each for each in (self.root if within is None else within).iter(tag) if label in words(each)]
        assert found, f"No <{tag}> says {label!r} in: {self.text}"
        return next((each for each in found if words(each) == label), found[0])

    def reload(self):
        return self.visitor.open(self.url)

    def follow(self, label, within=None):
        return self.visitor.open(urljoin(self.url, self._saying("a", label, within).get("href")))

    def press(self, label, within=None, **typed):
        """Fill in the button's form, which must have these controls and offer these choices, and send it."""
        button = self._saying("button", label, within)
        assert "disabled" not in button.attrib, f"{label!r} is disabled in: {self.text}"
        form = self.around(button, "form")
        data, offered = _values(form)
        for name, value in typed.items():
            assert name in data, f"The form has no {name!r}, only {list(data)}"
            data[name] = [str(each) for each in (value if isinstance(value, list) else [value])]
            assert name not in offered or set(data[name]) <= offered[name], f"{name} offers only {offered[name]}"
        if "name" in button.attrib:
            data[button.get("name")].append(button.get("value", ""))

        source = next((each for each in (button, form) if each.get("hx-get") or each.get("hx-post")), None)
        if source is None:
            url = urljoin(self.url, button.get("formaction") or form.get("action", ""))
            if form.get("method") != "post":
                return self.visitor.open(f"{url.partition('?')[0]}?{urlencode(data, doseq=True)}")
            return Page(self.visitor, self.visitor.post(url, data, came_from=self.url, by_script=False), url)
        if url := source.get("hx-get"):
            return self.fetch(f"{url}{'&' if '?' in url else '?'}{urlencode(data, doseq=True)}")
        response = self.visitor.post(source.get("hx-post"), data, came_from=self.url, by_script=True)
        return self.reload() if response.has_header("HX-Refresh") else Page(self.visitor, response, self.url)

    def fetch(self, url):
        return Page(self.visitor, self.visitor.client.get(url, headers={"HX-Request": "true"}), self.url)

    # A sheet, as static/concord/fields.js works it.

    def entries(self, section):
        return self.root.findall(f".//*[@data-section='{section}']")

    def field(self, key, entry=None):
        return (self.root if entry is None else entry).find(f".//*[@data-item='{key}']")

    def shows(self, key, entry=None):
        held, _ = _values(self.field(key, entry))
        return " ".join(value for values in held.values() for value in values)

    def _save(self, element, entry, **sent):
        sheet = self.root.find(".//*[@id='sheet']")
        data = {name: entry.get(f"data-{name}") for name in ("section", "slot")}
        data |= {name: element.get(f"data-{name}", "") for name in ("item", "version", "note", "quote", "source")}
        data |= {"evaluation": sheet.get("data-evaluation"), **sent}
        data["present"] = " ".join(each.get("id") for each in self.of_class("field", within=entry))
        response = self.visitor.post(sheet.get("data-save"), data, came_from=self.url, by_script=True)
        if response.status_code == 200:
            element.set("data-version", str(response.json()["version"]))
        return response

    def answer(self, key, text="", entry=None, **details):
        field = self.field(key, entry)
        assert field is not None, f"{key} is not on this page"
        entry = self._parents[self._parents[field]]
        return self._save(field, entry, **{"text": text, "state": "given" if text else "blank"} | details)

    def set_removed(self, entry, is_removed):
        return self._save(entry, entry, text="yes" * is_removed)

    # A reconciliation.

    def cards(self, saying=""):
        return self.of_class("difference", saying)

    def card(self, saying=""):
        found = self.cards(saying)
        assert len(found) == 1, f"{len(found)} cards say {saying!r} in: {self.text}"
        return found[0]

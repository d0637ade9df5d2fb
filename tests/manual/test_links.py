"""The manual's links lead somewhere: to pages and their headings, to cases, and to source files."""

import re

import pytest
from pages import CHECKOUT, FENCE, PAGES

LINK = re.compile(r"\]\((?!https?:)([^)\s]+)\)|^\[[^\]]+\]: (?!https?:)(\S+)$", re.M)


def prose_of(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)$", prose_of(page), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(CHECKOUT)))
def test_every_link_leads_somewhere(page):
    links = [inline or defined for inline, defined in LINK.findall(prose_of(page))]
    assert [link for link in links if not leads_somewhere(page, link)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(CHECKOUT)))
def test_every_case_in_brackets_is_a_link(page):
    named = set(re.findall(r"\[([a-z]+/[\w-]+)\](?![(:])", prose_of(page)))
    assert named == set(re.findall(r"^\[([a-z]+/[\w-]+)\]: \S*/cases/\1\.json$", prose_of(page), re.M))

import re
from importlib.util import find_spec
from urllib.parse import urlsplit

from tests.docs.manual import PAGES, ROOT, anchors_in, code_in, every_page, links_in, name_of

SOURCE_PATH = (
    r"(?<![\w./~-])(?:stepmark|templates|grader|exercises|tests|benchmarks|docs|examples|\.ci)"
    r"/[\w./-]*"
)


def local_links(page):
    for link in map(urlsplit, links_in(page)):
        if not link.scheme:
            yield ((page.parent / link.path).resolve() if link.path else page), link.fragment


@every_page
def test_each_link_leads_to_a_file_and_to_a_heading_in_it(page):
    for file, anchor in local_links(page):
        assert file.exists()
        assert not anchor or anchor in anchors_in(file), name_of(file)


def test_every_page_can_be_reached_from_the_readme():
    reached = PAGES[:1]
    for page in reached:
        reached += {file for file, _ in local_links(page) if file in PAGES} - set(reached)
    assert set(map(name_of, set(PAGES) - set(reached))) == set()


@every_page
def test_the_source_files_and_make_targets_that_a_page_names_exist(page):
    text = "\n".join(code.text for code in code_in(page))
    paths = re.findall(SOURCE_PATH, text)
    modules = re.findall(r"-m ((?:benchmarks|tests|docs)\.[\w.]+)", text)
    assert [module for module in modules if not find_spec(module)] == []
    assert [path for path in paths if not (ROOT / path).exists()] == []
    targets = re.findall(r"^(\w+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    assert set(re.findall(r"^make (\w+)", text, re.MULTILINE)) <= set(targets)

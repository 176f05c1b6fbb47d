"""The class report and the downloads, each made as its file in the exam folder is."""

import re
from base64 import b64encode
from hashlib import sha256

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse

from stepmark.exam.papers import overrides
from stepmark.report.class_report import class_report
from stepmark.report.results import gradebook_text
from stepmark.review.review_list import review_list
from stepmark.web.access import Instructor, TheSite
from stepmark.web.guards import CONTENT_POLICY
from stepmark.web.links import links_table
from stepmark.web.places import placed
from stepmark.web.staff import costs, unmatched
from stepmark.web.staff.students import current_marks
from templates.report.class_report import report_html

router = APIRouter()
router.include_router(costs.router)
router.include_router(unmatched.router)

WAY_BACK = '<p><a href="/staff">Back to the staff pages</a></p>'


@router.get("/staff/report")
def report(site: TheSite, _: Instructor) -> Response:
    session, marks = site.session(), current_marks(site)
    made = class_report(session, marks, review_list(marks, site.store.decisions()))
    html = report_html(made, overrides(marks.exam.definition), is_served=True)
    content = placed(html.replace("<body>", f"<body>{WAY_BACK}", 1)).encode(errors="replace")
    return HTMLResponse(content, headers={"Content-Security-Policy": _allowing_styles_of(html)})


def _allowing_styles_of(html: str) -> str:
    """The content policy, extended to allow the report's own inline styles and no others."""
    styles = re.findall(r"<style>(.*?)</style>", html, re.DOTALL)
    hashes = [f"'sha256-{b64encode(sha256(each.encode()).digest()).decode()}'" for each in styles]
    return CONTENT_POLICY.replace("style-src", " ".join(["style-src", *hashes]))


@router.get("/staff/gradebook.csv")
def gradebook(site: TheSite, _: Instructor) -> Response:
    return download("gradebook.csv", gradebook_text(current_marks(site)))


@router.get("/staff/links.csv")
def links(site: TheSite, _: Instructor) -> Response:
    return download("links.csv", links_table(site))


def download(name: str, table: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(table.encode(errors="replace"), media_type="text/csv", headers=headers)

"""/staff/scans/boxes: staff confirm or correct how scanned boxes were read."""

from fastapi import APIRouter

from stepmark.web.scans import pictures

router = APIRouter()
router.include_router(pictures.router)

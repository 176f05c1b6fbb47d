"""What a student's private link opens."""

from fastapi import APIRouter

from stepmark.web.student import actions, appeals, pages

router = APIRouter()
router.include_router(actions.queue.router)
router.include_router(appeals.router)
router.include_router(pages.router)

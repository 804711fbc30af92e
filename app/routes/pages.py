"""The pages. Each is a shell that fetches what it shows, so opening one never makes a run."""

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from app.services import ServicesDep
from app.templating import page

router = APIRouter(include_in_schema=False)


@router.get("/")
@router.get("/runs/{run_id}")
def lab(services: ServicesDep) -> HTMLResponse:
    return page("lab", services.config)


@router.get("/experiments")
def experiments(services: ServicesDep) -> HTMLResponse:
    return page("experiments", services.config)


@router.get("/docs")
def docs(services: ServicesDep) -> HTMLResponse:
    return page("docs", services.config)

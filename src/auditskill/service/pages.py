"""The pages for people."""

import asyncio
from collections.abc import Mapping
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from markupsafe import Markup
from starlette.datastructures import FormData, UploadFile
from starlette.formparsers import MultiPartParser

from auditskill.errors import AuditError
from auditskill.formats import html
from auditskill.knowledge.data import load_yaml
from auditskill.remote import discovery
from auditskill.service.about import INDEX, described_rules
from auditskill.service.api import reply
from auditskill.service.gate import TOO_LARGE
from auditskill.service.openapi import replies
from auditskill.service.state import CERTIFICATE_ID, Service, service_of
from auditskill.skill import targets
from auditskill.skill.limits import SERVICE_LIMITS, in_units
from auditskill.skill.model import Skill
from auditskill.trust.verifying import Presented, certificate_in

router = APIRouter()
_page = partial(router.api_route, include_in_schema=False)
_FORM_OF = {"discover": "discover.html", "verify": "verify.html", "certificate": "verify.html"}
EXAMPLES = load_yaml(Path(__file__).with_name("examples.yaml").read_bytes())
_LARGEST_PART = 4 * SERVICE_LIMITS.skill  # Past what the gate lets in, so that it is the gate that says so.
MultiPartParser.spool_max_size = _LARGEST_PART  # Uploads never touch the disk.


def _render(template: str, status: int = 200, headers: Mapping[str, str] | None = None, **values: Any) -> Response:
    limits = {name: in_units(size) for name, size in SERVICE_LIMITS._asdict().items()}
    return HTMLResponse(html.render(template, examples=EXAMPLES, limits=limits, **values), status, headers)


def refusal(request: Request, status: int, detail: str, headers: Mapping[str, str] | None) -> Response:
    """The form that was used, again, with what went wrong and what was typed."""
    template = _FORM_OF.get(request.scope["path"].split("/")[2], "audit.html")
    typed = request.scope["state"].get("typed") or request.query_params
    return _render(template, status, headers, problem=detail, typed=typed)


@router.get("/", responses=replies(dict[str, str]))
async def index(request: Request) -> Response:
    """Where everything is. A browser gets the page."""
    response = _render("audit.html") if "text/html" in request.headers.get("accept", "") else reply(INDEX)
    response.headers["Vary"] = "Accept"
    return response


@_page("/ui/audit")
async def audit_form() -> Response:
    return RedirectResponse("/")


@_page("/ui/audit", methods=["POST"])
async def audit(request: Request) -> Response:
    service = service_of(request)
    skill = await _skill_of(service, await _form(request))
    report = await service.audit(skill, "safe_static", evidence=True)
    section = await service.notary.apart(
        partial(html.report_section, service.notary.policy, skill, report, served=True)
    )
    return _render("report.html", report=report, section=Markup(section))


async def _form(request: Request) -> FormData:
    form = await request.form(max_files=1, max_fields=8, max_part_size=_LARGEST_PART)
    request.state.typed = {
        name: value for name, value in form.items() if isinstance(value, str) and len(value) <= SERVICE_LIMITS.document
    }
    return form


async def _skill_of(service: Service, form: FormData) -> Skill:
    if (example := str(form.get("example"))) in EXAMPLES:
        files = {path: text.encode() for path, text in EXAMPLES[example]["files"].items()}
        return targets.only(targets.from_files("example", files, SERVICE_LIMITS))
    text, url, upload = str(form.get("skill_md", "")), str(form.get("skill_url", "")).strip(), form.get("file")
    file = upload if isinstance(upload, UploadFile) and upload.filename else None
    if sum(map(bool, (text.strip(), url, file))) != 1:
        raise AuditError("give one skill: paste its text, give its address, or choose a file")
    if url:
        return await service.fetch(url)
    if file is None:  # A browser sends every line end as CRLF.
        return targets.from_text("pasted text", text.replace("\r\n", "\n"), SERVICE_LIMITS)
    if (file.size or 0) > SERVICE_LIMITS.skill:
        raise AuditError(TOO_LARGE)
    data, name = await file.read(), PurePosixPath(file.filename or "").name
    return targets.only(await asyncio.to_thread(targets.from_bytes, "uploaded file", data, SERVICE_LIMITS, name))


@_page("/ui/discover")
async def discover(
    request: Request, q: Annotated[str | None, Query(max_length=500)] = None, registry_url: str = ""
) -> Response:
    service = service_of(request)
    query = discovery.Query(q or "", registry_url.strip() or service.settings.registry)
    found = None if q is None else await service.finder.find(query)
    return _render("discover.html", found=found, typed=request.query_params)


@_page("/ui/verify")
async def verify_form() -> Response:
    return _render("verify.html")


@_page("/ui/verify", methods=["POST"])
async def verify(request: Request) -> Response:
    typed = str((await _form(request)).get("certificate", "")).strip()
    if CERTIFICATE_ID.fullmatch(typed):
        return RedirectResponse(f"/ui/certificate/{typed}", 303)
    given = certificate_in(typed)
    result = await service_of(request).verify(given)
    return _render("certificate.html", certificate=given.certificate, result=result, in_report=bool(given.report))


@_page("/ui/certificate/{certificate_id}")
async def stored_certificate(request: Request, certificate_id: str) -> Response:
    service = service_of(request)
    certificate = await service.certificate(certificate_id)
    result = await service.verify(Presented(certificate))
    return _render("certificate.html", certificate=certificate, result=result, stored_at=service.settings.public_url)


@_page("/ui/rules")
async def rules(request: Request, q: str = "") -> Response:
    words = q.lower().split()
    chosen = [rule for rule in described_rules(service_of(request)) if all(word in rule.text for word in words)]
    return _render("rules.html", rules=chosen, typed=request.query_params)
